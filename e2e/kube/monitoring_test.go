package kube

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
)

func dashboardQueries(t *testing.T, m manifests) (queries []string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal([]byte(m.get(t, "ConfigMap", "assay-dashboard").Data["assay.json"]), &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.ReplaceAll(target.Expr, "$__rate_interval", "2m"))
		}
	}
	require.NotEmpty(t, queries)
	return queries
}

func TestDashboardQueriesParse(t *testing.T) {
	t.Parallel()
	var rules []any
	for _, query := range dashboardQueries(t, decode(t, render(t, "trial"))) {
		rules = append(rules, map[string]any{"record": "panel", "expr": query})
	}
	file := filepath.Join(t.TempDir(), "rules.json")
	require.NoError(t, os.WriteFile(file, marshal(t, map[string]any{"groups": []any{map[string]any{"name": "dashboard", "rules": rules}}}), 0o600))
	run(t, "promtool", "check", "rules", "--lint=none", file)
}

func TestAlertsFireWhenTheyShould(t *testing.T) {
	t.Parallel()
	alerts, dir := decode(t, render(t, "trial")).get(t, "PrometheusRule", "assay"), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "rules.json"), marshal(t, alerts.whole["spec"]), 0o600))
	run(t, "promtool", "check", "rules", "--lint-fatal", filepath.Join(dir, "rules.json"))
	run(t, "promtool", "test", "rules", filepath.Join(dir, "alerts.yaml"))

	cases, err := os.ReadFile("testdata/alerts.yaml")
	require.NoError(t, err)
	for _, rule := range alerts.Spec.Groups[0].Rules {
		require.Contains(t, string(cases), `alertname="`+rule.Alert+`"`, "no case makes it fire")
	}
}

var (
	grouping = regexp.MustCompile(`\b(by|on) \([^)]*\)`)
	selector = regexp.MustCompile(`\b((?:assay|grpc|go|process)_\w+)(\{[^}]*\})?`)
	matcher  = regexp.MustCompile(`(\w+)(=~|!=|=)"([^"]*)"`)
)

// requireExported checks that scraped text has each metric that the alerts and
// the dashboard name, with the labels that they select and group by.
func requireExported(t *testing.T, m manifests, scraped map[string]string) {
	queries := dashboardQueries(t, m)
	for _, rule := range m.get(t, "PrometheusRule", "assay").Spec.Groups[0].Rules {
		queries = append(queries, rule.Expr)
	}
	// The PodMonitor adds these two labels.
	series := map[string]string{}
	for component, text := range scraped {
		for line := range strings.Lines(text) {
			if found := selector.FindStringSubmatch(line); found != nil && strings.HasPrefix(line, found[0]) {
				series[found[1]] += found[2] + ` job="assay" component="` + component + `"`
			}
		}
	}
	for _, query := range queries {
		for _, found := range selector.FindAllStringSubmatch(grouping.ReplaceAllString(query, ""), -1) {
			labels, exported := series[found[1]]
			require.True(t, exported, "no role exports %s", found[1])
			for _, match := range matcher.FindAllStringSubmatch(found[2], -1) {
				want := match[0]
				if match[1] == "grpc_code" { // a code has no series until a call ends with it
					require.Subset(t, codeNames(), strings.Split(match[3], "|"))
					want = `grpc_code="OK"`
				}
				require.True(t, strings.Contains(labels, want), "%s has no series with %s", found[1], match[0])
			}
			for _, clause := range grouping.FindAllString(query, -1) {
				for _, label := range regexp.MustCompile(`\w+`).FindAllString(clause, -1)[1:] {
					require.True(t, strings.Contains(labels, label+`="`) || strings.Contains(query, `"`+label+`"`), "%s has no label %s", found[1], label)
				}
			}
		}
	}
}

func codeNames() (names []string) {
	for code := range codes.Unauthenticated + 1 {
		names = append(names, code.String())
	}
	return names
}
