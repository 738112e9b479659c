"""Masks a container's command and arguments, for the user who lets them leave the cluster."""

import re

from ingest.cleaning import encode
from ingest.masking.masker import MASK, Masker
from whydown.watching.api import Object

_VALUE = r"""(?:"[^"]*"|'[^']*'|\S+)"""
_SECRET_FLAG = r"(?<!\S)--?(?:[\w.-]*[_.-])?(?i:keys?|token|secret|pass(?:word|wd)?|credentials?|auth)"
_VARIABLE = r"(?<![\w.-])[A-Za-z_]\w*"
# These are masked however short or plain their values are. A flag may take several.
_AFTER_FLAG = re.compile(rf"({_SECRET_FLAG}[= ]){_VALUE}(?: (?![-;&|]){_VALUE})*")
_ASSIGNED = re.compile(rf"({_VARIABLE}=){_VALUE}")
_WHOLE_ASSIGNMENT = re.compile(rf"({_VARIABLE}=).*", re.DOTALL)
_LONGEST = 4000


def masked_arguments(container: Object, masker: Masker) -> str:
    """`NAME=value` may set a variable, as after `env` or in a shell's script, so its value is masked too."""
    words = [*(container.get("command") or ()), *(container.get("args") or ())]
    words = [found[1] + MASK if (found := _WHOLE_ASSIGNMENT.fullmatch(word)) else word for word in words]
    text = " ".join(" ".join(words).split())
    text = _ASSIGNED.sub(rf"\1{MASK}", _AFTER_FLAG.sub(rf"\1{MASK}", text))
    return masker.mask(encode(text)).decode()[:_LONGEST]
