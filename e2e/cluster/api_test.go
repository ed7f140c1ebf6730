package cluster

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/render"
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// http makes a request such as "GET /v1/status" of a cluster with TLS.
func (r rig) http(p *Process, token, route string, body io.Reader) (code int, answer string) {
	verb, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(r.t.Context(), verb, "https://"+p.Address+path, body)
	require.NoError(r.t, err)
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	req.Header.Set("X-Forwarded-For", "somebody-else")
	response, err := r.web.Do(req)
	require.NoError(r.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	return response.StatusCode, string(text)
}

func TestTheAPIOfAClusterWithTLS(t *testing.T) {
	t.Parallel()
	spans := collect(t)
	r := newRig(t, Options{TLS: true, Parsers: 1, Graphers: 1, Env: []string{"ASSAY_OTLP_ENDPOINT=http://" + spans.address, "OTEL_BSP_SCHEDULE_DELAY=200"}})
	secure, err := rpc.TLSFiles{CA: r.CA}.Client()
	require.NoError(t, err)
	r.web = &http.Client{Transport: &http.Transport{TLSClientConfig: secure, ForceAttemptHTTP2: true}}
	job := r.right(r.Detach(r.rescan()...).ID)

	r.step("traces", func(r rig, _ *harness.Assay) { spans.check(r, job.ID) })
	r.step("metrics", checkMetrics)
	r.step("every method", func(r rig, _ *harness.Assay) { walkServices(r, r.Processes...) })
	r.step("every route", walkRoutes)
	r.step("one JSON", sameJSON)
	r.step("no paths", noPaths)
	r.step("limits", limits)
	r.step("the audit log", auditLog)
	r.step("one session at two gateways", sharedSession)
	r.step("no plain text", func(r rig, a *harness.Assay) {
		conn, err := rpc.Dial(r.Gateway.Address, r.Tokens["reader"], rpc.TLSFiles{}, 1)
		require.NoError(r.t, err)
		defer conn.Close()
		_, err = assayv1.NewGatewayServiceClient(conn).GetStatus(r.t.Context(), &assayv1.GetStatusRequest{})
		require.Equal(r.t, codes.Unavailable, status.Code(err))
	})
	r.step("readiness", checkReadiness)
}

func TestNoPortOpensBeyondLoopbackWithoutTLS(t *testing.T) {
	t.Parallel()
	a := harness.New(t).With("ASSAY_CLUSTER_TOKEN=a-token-for-this-test-only", "ASSAY_SHARD=0")
	for _, command := range []string{"serve", "worker shard", "worker parser", "worker grapher", "worker detector", "worker trainer", "worker explainer", "worker orchestrator"} {
		for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
			a.Run(append(strings.Fields(command), "--listen", address)...).Expect(t, 1, "needs --tls-cert")
		}
	}
	harness.New(t).Run("worker", "shard", "--shard", "0").Expect(t, 2, "--cluster-token")
}

func sameJSON(r rig, a *harness.Assay) {
	api, ctx := r.api(), r.t.Context()
	same := func(command, path string) func(proto.Message, error) {
		return func(m proto.Message, err error) {
			require.NoError(r.t, err)
			printed := a.OK(append(strings.Fields(command), "--json")...).Stdout
			_, served := r.http(r.Gateway, r.Tokens["reader"], "GET /v1/"+path, nil)
			require.Equal(r.t, printed, served)
			require.JSONEq(r.t, printed, string(render.JSON(nil, m)))
		}
	}
	tx := harness.One[harness.Tx](a, "tx", harness.One[harness.Block](a, "block", "500").Txids[1])
	address, job := tx.Inputs[0].Address, harness.Lines[harness.Job](a, "jobs", "list")[0].ID
	same("status", "status")(api.GetStatus(ctx, &assayv1.GetStatusRequest{}))
	same("block 500", "blocks/500")(api.GetBlock(ctx, &assayv1.GetBlockRequest{Block: "500"}))
	same("tx "+tx.Txid, "transactions/"+tx.Txid)(api.GetTransaction(ctx, &assayv1.GetTransactionRequest{Txid: tx.Txid}))
	same("address --limit 5 "+address, "addresses/"+address+"?limit=5")(api.GetAddress(ctx, &assayv1.GetAddressRequest{Address: address, Limit: proto.Int32(5)}))
	same("jobs show "+job, "jobs/"+job)(api.GetJob(ctx, &assayv1.GetJobRequest{Id: job}))
}

func noPaths(r rig, a *harness.Assay) {
	before := len(harness.Lines[harness.Job](a, "jobs", "list"))
	for _, path := range []string{r.t.TempDir(), r.source + "/blocks", "chain/..", "../elsewhere", "..", "http://127.0.0.1:1/"} {
		for _, command := range []string{"scan", "shards replay 0 --source"} {
			a.Run(append(strings.Fields(command), path)...).Expect(r.t, 1, "sources: chain")
		}
		for _, command := range []string{"backup", "restore", "shards replay 0 --backup"} {
			a.Run(append(strings.Fields(command), path)...).Expect(r.t, 1, "not with a path")
		}
	}
	require.Len(r.t, harness.Lines[harness.Job](a, "jobs", "list"), before)
}

func limits(r rig, a *harness.Assay) {
	long := strings.Repeat("a", 33<<20)
	_, err := r.api().GetAddress(r.t.Context(), &assayv1.GetAddressRequest{Address: long})
	require.ErrorContains(r.t, err, "larger than max")
	body := []byte(`{"source":"` + long + `"}`)
	for _, sent := range []io.Reader{bytes.NewReader(body), io.MultiReader(bytes.NewReader(body))} { // the second has no length
		code, answer := r.http(r.Gateway, r.Tokens["operator"], "POST /v1/scans", sent)
		require.Equal(r.t, http.StatusRequestEntityTooLarge, code)
		require.Contains(r.t, answer, "at most 32 MiB")
	}
	code, answer := r.http(r.Gateway, r.Tokens["reader"], "GET /v1/findings?limit=10001", nil)
	require.Equal(r.t, http.StatusBadRequest, code)
	require.Contains(r.t, answer, "to 10000")

	strict, served := r.Add("gateway", "--rate-limit", "1"), -1
	for code = http.StatusOK; code == http.StatusOK && served < 20; served++ {
		code, answer = r.http(strict, r.Tokens["reader"], "GET /v1/jobs", nil)
	}
	require.Equal(r.t, http.StatusTooManyRequests, code)
	require.GreaterOrEqual(r.t, served, 2)
	require.Contains(r.t, answer, "1 requests a second")
	code, _ = r.http(strict, r.Tokens["analyst"], "GET /v1/jobs", nil)
	require.Equal(r.t, http.StatusOK, code, "each token has its own rate")
	a.OK("status", "--server", strict.Address, "--token", r.Tokens["reader"]) // a command waits its turn
}

func auditLog(r rig, _ *harness.Assay) {
	var calls []string
	for text := range strings.Lines(r.Gateway.Log()) {
		var line struct {
			Caller, Peer, Method, Code string
			Request                    struct{ Source, Block string }
		}
		if json.Unmarshal([]byte(text), &line) == nil && line.Code != "" {
			require.True(r.t, strings.HasPrefix(line.Peer, "127.0.0.1"), text)
			calls = append(calls, strings.Join([]string{line.Caller, line.Method, line.Request.Source + line.Request.Block, line.Code}, "|"))
		}
	}
	require.Subset(r.t, slices.Compact(slices.Sorted(slices.Values(calls))), []string{
		"operator-1|SubmitScan|chain|OK", "reader-1|GetBlock|500|OK", "reader-1|SubmitScan||PermissionDenied",
		"operator-1|SubmitScan|../elsewhere|PermissionDenied", "|GetStatus||Unauthenticated", "|GET /v1/status||Unauthenticated",
	})
	for _, p := range r.Processes {
		log := p.Log()
		r.eachToken(func(name, token string) {
			require.False(r.t, token != "" && strings.Contains(log, token), "the %s logs the %s token", p.Role, name)
		})
		require.False(r.t, strings.Contains(log, r.NATS.Token))
	}
}
