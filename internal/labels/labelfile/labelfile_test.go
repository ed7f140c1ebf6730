package labelfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/labels"
)

const (
	one = "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"
	two = "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"
)

var (
	expand = strings.NewReplacer("ONE", one, "TWO", two, "UPPER", strings.ToUpper(two))
	shrink = strings.NewReplacer(one, "ONE", two, "TWO")
)

func write(t *testing.T, dir, name, text string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(t, os.WriteFile(path, []byte(expand.Replace(text)), 0o600))
	return path
}

// outcome has a line for each entry, and then the lines that were skipped.
func outcome(t *testing.T, path string, o Options) (lines []string) {
	t.Helper()
	files, err := Read(t.Context(), []string{path}, o)
	require.NoError(t, err)
	for _, f := range files {
		for _, e := range f.Entries {
			lines = append(lines, shrink.Replace(fmt.Sprintf("%s|%s|%s|%d|%t", e.Subject, e.Label.Label, e.Category, e.Confidence, e.WholeEntity)))
		}
		for _, s := range f.Skipped {
			lines = append(lines, fmt.Sprint("skip ", s.Line))
		}
	}
	return lines
}

func TestFormats(t *testing.T) {
	for name, c := range map[string][]string{
		"pack.yaml": {
			"title: T\ndescription: D\nlabel: A\ncategory: exchange\nconfidence: authority_data\ncurrency: BTC\ntags:\n" +
				"- address: ' ONE '\n- {address: UPPER, abuse: service_hack, label: B, is_cluster_definer: true}\n" +
				"- address: 0x12\n- {address: ONE, currency: BCH}\n- address: 123\n- {address: ONE, currency: USDT, label: 1e3}\n",
			"ONE|A|exchange|60|false", "TWO|B|theft|60|true", "ONE|1e3|exchange|60|false", "skip 10", "skip 11", "skip 12",
		},
		"titled.yaml":  {"title: US Treasury OFAC Sanctions List\ncategory: user\ntags:\n- address: ONE", "ONE|titled|sanctions|50|false"},
		"markets.yaml": {"category: market\ntags:\n- {address: ONE, label: Hydra Market}\n- {address: TWO, label: Fish Market}", "ONE|Hydra Market|dark_market|50|false", "TWO|Fish Market|market|50|false"},
		"pack.json":    {`{"label": "A", "tags": [{"address": "ONE", "abuse": "phishing"}]}`, "ONE|A|scam|50|false"},
		"ofac.json":    {"[\n\"ONE\",\n7,\n\"TWO\"]", "ONE|ofac|sanctions|50|false", "TWO|ofac|sanctions|50|false", "skip 3"},
		"rows.jsonl":   {`{"address":"ONE","name":"A"}` + "\n" + `{"name":"B"}`, "ONE|A||50|false", "skip 2"},
		"pools.json":   {`[{"name": "P", "addresses": ["ONE"], "tags": ["EMC ", "\ud83d\udc1f", "x"], "link": ""}]`, "ONE|P|pool|50|true", "EMC |P|pool|50|true", "🐟|P|pool|50|true", "skip 1"},
		"maps.json":    {`{"coinbase_tags": {"/P/": {"name": "P"}}, "payout_addresses": {"ONE": {"name": "P"}}}`, "ONE|P|pool|50|true", "/P/|P|pool|50|true"},
		"sheet.csv": {
			"Our cases\n\nEntity;Type;BTC Address;Confidence\nA;Darknet Market;ONE;0,8\nB;stolen funds;bitcoin:TWO?amount=1;5E-01\nC;;ONEx;\n",
			"ONE|A|dark_market|80|true", "TWO|B|theft|50|false", "skip 6",
		},
		"bare.csv":         {"ONE,A,scam\nTWO,12.5,B\n", "ONE|A|scam|50|false", "TWO|B||50|false"},
		"wallet.csv":       {"\"#Wallet Shop.example (0001), page 1 from 1\"\naddress,balance,incoming txs\nONE,0.1,5\n", "ONE|Shop.example||50|true"},
		"ofac_cleared.txt": {"ONE", "ONE|ofac_cleared||50|false"},
	} {
		require.Equal(t, c[1:], outcome(t, write(t, t.TempDir(), name, c[0]), Options{}), name)
	}
}

func TestOptionsFillOnlyGaps(t *testing.T) {
	path := write(t, t.TempDir(), "a.csv", "address,label,category\nONE,A,exchange\nTWO,,\n")
	require.Equal(t, []string{"ONE|A|exchange|50|true", "TWO|B|scam|50|false"}, outcome(t, path, Options{Label: "B", Category: labels.Scam}))
}

func TestIncludeStaysInItsTree(t *testing.T) {
	dir := t.TempDir()
	secret := write(t, dir, "secret.yaml", "label: secret")
	write(t, dir, "packs/header.yaml", "label: H\nabuse: scam")
	pack := func(include string) string {
		return write(t, dir, "packs/2021/a.yaml", "header: !include "+include+"\ntags:\n- address: ONE")
	}
	for _, path := range []string{pack("header.yaml"), filepath.Join(dir, "packs")} {
		require.Equal(t, []string{"ONE|H|scam|50|false"}, outcome(t, path, Options{}))
	}
	_, err := Read(t.Context(), []string{filepath.Join(dir, "packs", "2021")}, Options{})
	require.ErrorContains(t, err, "must be a file within")

	require.NoError(t, os.Symlink(secret, filepath.Join(dir, "packs", "link")))
	for _, include := range []string{"../../secret.yaml", "secret.yaml", secret, "link"} {
		for _, path := range []string{pack(include), filepath.Join(dir, "packs")} {
			_, err := Read(t.Context(), []string{path}, Options{})
			require.ErrorContains(t, err, "must be a file within", include)
		}
	}
}

func TestABrokenFileNamesItsLine(t *testing.T) {
	for name, text := range map[string]string{"a.json": "[\n\"ONE\",\n\"TWO\"", "a.yaml": "tags:\n- address: ONE\n  a: b: c"} {
		_, err := Read(t.Context(), []string{write(t, t.TempDir(), name, text)}, Options{})
		require.ErrorContains(t, err, "line 3")
	}
}
