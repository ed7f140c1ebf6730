# The REST routes of the public API.
type: google.api.Service
config_version: 3
http:
  rules:
    - {selector: assay.v1.GatewayService.GetStatus, get: /v1/status}
    - {selector: assay.v1.GatewayService.GetBlock, get: "/v1/blocks/{block}"}
    - {selector: assay.v1.GatewayService.GetTransaction, get: "/v1/transactions/{txid}"}
    - {selector: assay.v1.GatewayService.GetAddress, get: "/v1/addresses/{address}"}
    - {selector: assay.v1.GatewayService.ListFindings, get: /v1/findings}
    - {selector: assay.v1.GatewayService.GetEntity, get: "/v1/entities/{address}"}
    - {selector: assay.v1.GatewayService.Trace, post: /v1/trace, body: "*"}
    - {selector: assay.v1.GatewayService.FindPaths, post: /v1/paths, body: "*"}
    - {selector: assay.v1.GatewayService.Screen, post: /v1/screen, body: "*"}
    - {selector: assay.v1.GatewayService.ImportLabels, post: /v1/labels/import, body: "*"}
    - {selector: assay.v1.GatewayService.ListLabels, get: /v1/labels}
    - {selector: assay.v1.GatewayService.RemoveLabels, post: /v1/labels/remove, body: "*"}
    - {selector: assay.v1.GatewayService.SubmitScan, post: /v1/scans, body: "*"}
    - {selector: assay.v1.GatewayService.SubmitReplay, post: /v1/replays, body: "*"}
    - {selector: assay.v1.GatewayService.SubmitBackup, post: /v1/backups, body: "*"}
    - {selector: assay.v1.GatewayService.SubmitRestore, post: /v1/restores, body: "*"}
    - {selector: assay.v1.GatewayService.ListJobs, get: /v1/jobs}
    - {selector: assay.v1.GatewayService.GetJob, get: "/v1/jobs/{id}"}
    - {selector: assay.v1.GatewayService.CancelJob, post: "/v1/jobs/{id}/cancel"}
    - {selector: assay.v1.GatewayService.RetryJob, post: "/v1/jobs/{id}/retry"}
    - {selector: assay.v1.GatewayService.ListShards, get: /v1/shards}
    - {selector: assay.v1.GatewayService.VerifyShards, post: /v1/shards/verify, body: "*"}
    - {selector: assay.v1.GatewayService.AddWatch, post: /v1/watches, body: "*"}
    - {selector: assay.v1.GatewayService.ListWatches, get: /v1/watches}
    - {selector: assay.v1.GatewayService.RemoveWatch, post: "/v1/watches/{id}/remove"}
    - {selector: assay.v1.GatewayService.ListAlerts, get: /v1/alerts}
    - {selector: assay.v1.GatewayService.ImportRelays, post: /v1/relays/import, body: "*"}
    - {selector: assay.v1.GatewayService.ListRelays, get: /v1/relays}
    - {selector: assay.v1.GatewayService.RemoveRelays, post: /v1/relays/remove, body: "*"}
    - {selector: assay.v1.GatewayService.Export, post: /v1/export, body: "*"}
    - {selector: assay.v1.GatewayService.MatchElliptic, post: /v1/elliptic/match, body: "*"}
    - {selector: assay.v1.GatewayService.SubmitTraining, post: /v1/trainings, body: "*"}
    - {selector: assay.v1.GatewayService.SubmitScoring, post: /v1/scorings, body: "*"}
    - {selector: assay.v1.GatewayService.ListModels, get: /v1/models}
    - {selector: assay.v1.GatewayService.GetModel, get: "/v1/models/{model}"}
    - {selector: assay.v1.GatewayService.GetWeights, get: "/v1/models/{model}/weights"}
    - {selector: assay.v1.GatewayService.CompareModels, get: "/v1/models/{a}/compare/{b}"}
    - {selector: assay.v1.GatewayService.RemoveModel, post: "/v1/models/{model}/remove"}
    - {selector: assay.v1.GatewayService.Predict, post: /v1/predict, body: "*"}
    - {selector: assay.v1.GatewayService.Explain, post: /v1/explain, body: "*"}
    - {selector: assay.v1.GatewayService.ExplainModel, post: "/v1/models/{model}/explain", body: "*"}
    - {selector: assay.v1.GatewayService.SubmitExplaining, post: /v1/explainings, body: "*"}
    - {selector: assay.v1.GatewayService.ListExplanations, get: "/v1/models/{model}/explanations"}
