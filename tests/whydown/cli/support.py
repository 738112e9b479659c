"""What the commands' tests share."""

OWN_CAUSE = """
id: shop.upside-down
summary: A widget is upside down
depth: 80
meaning: It was put in the wrong way.
signatures: [{match: widget is upside down}]
remedy: Turn it over.
"""
