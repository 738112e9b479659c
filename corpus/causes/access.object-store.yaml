id: access.object-store
summary: The object store refuses access, or no credentials were found
title: >-
  {% if credential %}The {{ credential }} credentials have expired
  {% else %}The object store refuses access to bucket {{ bucket }}{% endif %}
depth: 80
outbound: true
meaning: >-
  S3, Google Cloud Storage, Azure Storage or a compatible store could not be read. Either the container has no
  credentials, or they are wrong or expired, or their identity may not read the bucket.
docs: https://kserve.github.io/website/docs/model-serving/storage/overview
signatures:
  - match: 'Unable to create S3 filesystem client'
    unless: 'curlCode'
    facts: {provider: s3}
  # Triton blames the credentials for a network failure too, so let that explain it.
  - match: 'Unable to create S3 filesystem client.{0,200}curlCode'
    depth: 48
    facts: {provider: s3}
  - match: 'Unable to create GCS client'
    facts: {provider: gcs}
  - match: 'Unable to create Azure filesystem client'
    facts: {provider: azure}
  - match: |-
      Unable to locate credentials|NoCredentialsError(?::|\(|$)|Partial credentials found in|NoCredentialProviders|Unable to load (?:AWS )?credentials from any|failed to refresh cached credentials|Could not load credentials from any providers|Error when retrieving credentials from|no providers in chain provided credentials|the credential provider was not enabled|The config profile \(\S+\) could not be found
    # The SDKs end their search at the metadata service, so a time-out follows.
    encloses: true
    depth: 82
    facts: {provider: s3, problem: missing}
  - match: |-
      An error occurred \((?:AccessDenied|40[13]|Forbidden|Unauthorized|AllAccessDisabled|InvalidToken|InvalidClientTokenId|InvalidIdentityToken)\) when calling the (?:\w*(?:Object|Bucket|Upload)\w*|AssumeRole\w*|GetCallerIdentity) operation
    facts: {provider: s3}
  - match: |-
      \bInvalidAccessKeyId\b|\bSignatureDoesNotMatch\b|Access Key Id you provided does not exist|request signature we calculated does not match|\bAuthorizationHeaderMalformed\b|\bRequestTimeTooSkewed\b
    facts: {provider: s3, problem: invalid}
  - match: |-
      The provided token has expired|\bExpiredToken:|\(ExpiredToken\w*\) when calling the (?:\w*(?:Object|Bucket|Upload)\w*|AssumeRole\w*|GetCallerIdentity) operation
    depth: 81
    facts: {provider: s3, problem: expired, credential: AWS}
  - match: |-
      is not authorized to perform: (?:s3:\w+|sts:AssumeRole\w*)|Not authorized to perform sts:AssumeRoleWithWebIdentity|WebIdentityErr: failed to retrieve credentials
    facts: {provider: s3}
  - match: |-
      <Code>AccessDenied</Code>|\bAccessDenied: Access Denied|api error (?:AccessDenied|Forbidden):|S3 operation failed; code: AccessDenied|Service: (?:Amazon )?S3[;,] Status Code: 40[13]|AWS Error ACCESS_DENIED|operation error S3: .{0,200}StatusCode: 40[13]
    facts: {provider: s3}
  - match: |-
      due to exception: (?:AccessDenied|Forbidden)|Could not get MetaData for (?:bucket|object) .{0,300}(?:Access Denied|No response body|Permanent error|PERMISSION_DENIED)
    depth: 72
  - match: 'PermissionError: (?:Access Denied|Forbidden)|File access error'
    with: 's3fs|gcsfs|fsspec|s3://|gs://|runai_model_streamer'
    depth: 74
  - match: |-
      DefaultCredentialsError(?::|\()|Could not automatically determine credentials|Your default credentials were not found|could not find default credentials|Application Default Credentials are not available|Anonymous caller does not have storage\.|Anonymous credentials cannot be refreshed
    depth: 82
    facts: {provider: gcs, problem: missing}
  - match: |-
      does not have storage\.(?:objects|buckets)\.\w+ access|Permission '?storage\.(?:objects|buckets)\.\w+'? denied|\b40[13] (?:GET|POST|PUT) https://storage\.googleapis\.com|\bAccessDeniedException: 403|invalid_grant: Invalid JWT Signature
    facts: {provider: gcs}
  - match: |-
      AuthorizationPermissionMismatch|This request is not authorized to perform this operation|Server failed to authenticate the request|ErrorCode: ?(?:AuthenticationFailed|AuthorizationFailure|NoAuthenticationInformation|InvalidAuthenticationInfo)|Public access is not permitted on this storage account|Key based authentication is not permitted on this storage account
    facts: {provider: azure}
  - match: 'DefaultAzureCredential(?: failed to retrieve a token|: failed to acquire a token)'
    facts: {provider: azure, problem: missing}
  - match: |-
      \b40[13] (?:Client Error|Forbidden|Unauthorized).{0,200}?https?://[\w.-]*(?:\bs3[\w.-]*\.amazonaws\.com|storage\.googleapis\.com|blob\.core\.windows\.net)
    depth: 76
  - match: 'minio\.error\.(?:AccessDenied|InvalidAccessKeyId)|AccessDenied: (?:message: )?Access Denied|NoCredentialsException'
    facts: {provider: s3}
  - match: 'googleapi: Error 40[13]: .{0,200}(?:storage|Access denied)|auth\.exceptions\.RefreshError: .{0,10}invalid_grant'
    depth: 66
    facts: {provider: gcs}
  - match: 'Could not get MetaData for (?:bucket|object) '
    depth: 52
    unless: 'NoSuchBucket|NoSuchKey|not found|curlCode'
  - match: 'Miss environment variables AWS_ACCESS_KEY_ID'
    facts: {provider: s3, problem: missing}
details:
  - '\b(?:s3|gs)://(?:https?://)?(?:[\w.-]+:\d+/)?(?P<bucket>[a-z0-9][\w.-]*\w)'
  - '(?:arn:aws:s3:::|bucket with name |bucket_name: |storage/v1/b/)(?P<bucket>[a-z0-9][\w.-]*\w)'
  - 'User: (?P<identity>arn:aws[\w:/+=.@-]+)'
  - '(?<![\w.-])(?P<identity>[\w.-]{1,64}@[\w.-]+\.gserviceaccount\.com)'
remedy: |
  {% if problem == 'missing' -%}
  The server found no credentials. Give it some, then restart it.
  {%- elif problem == 'expired' -%}
  The temporary credentials have run out. Renew them, and restart what read them only once. With a role in place of a copied `AWS_SESSION_TOKEN`, the SDK renews them by itself.
  {%- elif problem == 'invalid' -%}
  The store rejects the credentials themselves. Check for a rotated or expired key, a newline in the Secret, a wrong region or endpoint, and the node's clock.
  {%- else -%}
  Check that the server has the credentials that you expect, and that {{ '`' ~ identity ~ '`' if identity else 'their identity' }} may both list and read {{ '`' ~ bucket ~ '`' if bucket else 'the bucket' }}.
  {%- endif %}

  {% if provider not in ['gcs', 'azure'] -%}
  **S3, MinIO.** Set `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY` and `AWS_DEFAULT_REGION`{% if here.kubernetes %} from a Secret, or annotate the service account with `eks.amazonaws.com/role-arn`{% else %}, or give the machine a role{% endif %}. Allow `s3:ListBucket` on the bucket and `s3:GetObject` on its objects; without the first, a missing key also answers 403. To confirm, with the same credentials (add `--endpoint-url` for MinIO):

  ```sh
  aws sts get-caller-identity
  aws s3 ls s3://{{ bucket or 'BUCKET' }}/
  ```

  {% endif -%}
  {% if provider not in ['s3', 'azure'] -%}
  **Google Cloud Storage.** Use Workload Identity, or point `GOOGLE_APPLICATION_CREDENTIALS` at a mounted key. Grant `roles/storage.objectViewer`; Triton also needs `storage.buckets.get`. To confirm, as that identity:

  ```sh
  gcloud storage ls gs://{{ bucket or 'BUCKET' }}/
  ```

  {% endif -%}
  {% if provider not in ['s3', 'gcs'] -%}
  **Azure.** Give the identity the role Storage Blob Data Reader (Owner and Contributor do not cover data), or set `AZURE_STORAGE_ACCOUNT` and `AZURE_STORAGE_KEY` for Triton. Check the account's firewall and a SAS token's expiry. To confirm, as that identity:

  ```sh
  az storage blob list --account-name ACCOUNT --container-name CONTAINER --auth-mode login
  ```

  {% endif -%}
  {% if here.kubernetes %}With KServe the storage initializer downloads, so attach the Secret to the predictor's service account.{% endif %}
examples:
  - log: "E0302 10:15:01.120000 1 main.cc:90] Internal - Unable to create S3 filesystem client. Check account credentials. Exception: '' Message: 'No response body.'"
    facts: {provider: s3}
  - log: "error: creating server: Internal - Unable to create S3 filesystem client. Check account credentials. Exception: '' Message: 'curlCode: 43, A libcurl function was given a bad argument'"
  - log: "error: creating server: Internal - Unable to create GCS client. Check account credentials."
  - log: "error: creating server: Internal - Unable to create Azure filesystem client. Check account credentials."
  - log: "botocore.exceptions.NoCredentialsError: Unable to locate credentials"
    facts: {problem: missing}
  - log: "botocore.exceptions.ClientError: An error occurred (403) when calling the HeadObject operation: Forbidden"
  - log: "botocore.exceptions.ClientError: An error occurred (InvalidAccessKeyId) when calling the ListObjects operation"
  - log: "ERROR User: arn:aws:iam::111122223333:user/serve is not authorized to perform: s3:ListBucket on resource: arn:aws:s3:::weights"
    facts: {bucket: weights, identity: "arn:aws:iam::111122223333:user/serve"}
  - log: "minio.error.S3Error: S3 operation failed; code: AccessDenied, message: Access Denied., resource: /weights, bucket_name: weights"
    facts: {bucket: weights}
  - log: "error: creating server: Internal - Could not get MetaData for bucket with name weights due to exception: , error message: No response body."
    facts: {bucket: weights}
  - log: |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.11/site-packages/s3fs/core.py", line 140, in _error_wrapper
          raise err
      PermissionError: Access Denied
  - log: "google.auth.exceptions.DefaultCredentialsError: Your default credentials were not found."
    facts: {provider: gcs}
  - log: "google.api_core.exceptions.Forbidden: 403 GET https://storage.googleapis.com/storage/v1/b/weights/o: serve@demo.iam.gserviceaccount.com does not have storage.objects.list access to the Google Cloud Storage bucket."
    facts: {bucket: weights, identity: serve@demo.iam.gserviceaccount.com}
  - log: "azure.core.exceptions.HttpResponseError: This request is not authorized to perform this operation using this permission."
  - log: "azure.core.exceptions.ClientAuthenticationError: DefaultAzureCredential failed to retrieve a token from the included credentials."
  - log: "requests.exceptions.HTTPError: 403 Client Error: Forbidden for url: https://weights.s3.amazonaws.com/asr/model.mar"
  - log: 'minio.error.AccessDenied: message: Access Denied'
  - log: 'Error: googleapi: Error 403: Access denied., forbidden'
  - log: 'error: creating server: Internal - Could not get MetaData for bucket with name models'
  - log: "java.io.IOException: Miss environment variables AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY or AWS_DEFAULT_REGION"
    facts: {provider: s3, problem: missing}
  - log: "botocore.exceptions.ClientError: An error occurred (ExpiredToken) when calling the GetObject operation: The provided token has expired."
    facts: {problem: expired, credential: AWS}
near_misses:
  - "I0302 10:15:01.120000 1 filesystem.cc:2382] Using credential    for path  s3://weights/models"
  - "botocore.exceptions.ClientError: An error occurred (404) when calling the HeadObject operation: Not Found"
  - "botocore.exceptions.ClientError: An error occurred (SlowDown) when calling the GetObject operation: Please reduce your request rate."
  - "2025-03-02 10:15:01.120000: W tensorflow/core/platform/cloud/google_auth_provider.cc:184] All attempts to get a Google authentication bearer token failed, returning an empty token."
  - "INFO:botocore.credentials:Found credentials in environment variables."
