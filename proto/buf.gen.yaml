# `make generate` builds the plugins into ../bin and runs buf from this folder.
version: v2
plugins:
  - local: ../bin/protoc-gen-go
    out: .
    opt: paths=source_relative
  - local: ../bin/protoc-gen-go-grpc
    out: .
    opt: paths=source_relative
  - local: ../bin/protoc-gen-grpc-gateway
    out: .
    opt:
      - paths=source_relative
      - grpc_api_configuration=routes.yaml
  - local: ../bin/protoc-gen-openapiv2
    out: .
    strategy: all
    opt:
      - grpc_api_configuration=routes.yaml
      - openapi_configuration=openapi.yaml
      - allow_merge=true
      - merge_file_name=assay/v1/assay
      - json_names_for_fields=false
      - disable_service_tags=true
