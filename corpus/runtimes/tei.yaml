# It shares its router's ways with TGI, so its start, steps and traffic are in tgi.yaml.
name: tei
prefixes:
  - {match: '(?:\S+: ){0,4}?text_embeddings_(?:router|core|backend)\w*(?:::\w+)*: ', keep: true}
