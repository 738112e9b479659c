name: dynamo
prefixes:
  # Its Rust crates, which pass on what its Python workers log too.
  - {match: '(?:\S+: ){0,4}?dynamo_(?:runtime|llm)(?:::\w+)*: ', keep: true}
