id: server.snapshot-stale
summary: TorchServe cannot restore its snapshot
depth: 78
impact: down
meaning: >-
  TorchServe restores the models of its last run from a snapshot, and then ignores --models. This snapshot is damaged or
  names an archive that is not in the model store.
docs: https://docs.pytorch.org/serve/snapshot.html
signatures:
  - match: 'InvalidSnapshotException'
  - match: 'Model archive file for model :?(?P<model>[^\s,]+), version \S+ not found in model store'
  - match: 'Error while retrieving snapshot details'
    depth: 50
  - match: 'NullPointerException|java\.lang\.AssertionError|JsonSyntaxException|MalformedJsonException'
    with: 'SnapshotManager\.(?:restore|validate|initModels)|SnapshotSerializer\.getSnapshot'
    depth: 60
details:
  - 'Model archive file for model ?:(?P<model>[^\s,]+)'
remedy: |
  Start without snapshots, so that `--models` decides what loads:

  ```sh
  torchserve --start --no-config-snapshots --model-store STORE --models {{ model or 'NAME' }}=FILE.mar
  ```

  Or move the saved snapshots out of `logs/config/` (under `$LOG_LOCATION`, if that is set).

  If `config.properties` has a `model_snapshot=` line, as on KServe, correct that instead: it must be valid JSON on one
  line, and each `marName` must be a file in the model store. To confirm, compare them with a listing of the store.
examples:
  - log: "org.pytorch.serve.snapshot.InvalidSnapshotException: Model archive file for model :vision, version :1.0 not found in model store"
    facts: {model: vision}
  - log: "2025-03-02T10:15:01,100 [ERROR] main org.pytorch.serve.snapshot.SnapshotManager - Model archive file for model vision, version 1.0 not found in model store"
  - log: "2025-03-02T10:15:01,100 [ERROR] main org.pytorch.serve.snapshot.SnapshotManager - Error while retrieving snapshot details. Details: null"
  - log: |
      com.google.gson.JsonSyntaxException: java.io.EOFException: End of input at line 1 column 61
      	at com.google.gson.Gson.fromJson(Gson.java:900)
      	at org.pytorch.serve.snapshot.SnapshotManager.restore(SnapshotManager.java:110)
near_misses:
  - "2025-03-02T10:15:01,100 [INFO ] main org.pytorch.serve.snapshot.SnapshotManager - Snapshot startup.cfg validated successfully"
  - "2025-03-02T10:15:01,100 [WARN ] main org.pytorch.serve.snapshot.SnapshotManager - Model snapshot is empty. Starting TorchServe without initial models."
