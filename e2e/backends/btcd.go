package backends

import (
	"bytes"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"
)

// BtcdOptions may be left empty, for RPC without TLS and no peers.
type BtcdOptions struct {
	// TLS serves RPC under btcd's self-signed certificate.
	TLS bool
	// Listen takes peers on loopback.
	Listen bool
}

// Btcd is a regtest node with a miner and a wallet. The node validates every
// block and signature that they make. It is not safe for concurrent use.
type Btcd struct {
	*Server
	// URL is the source to scan. P2P is the HOST:PORT for peers, with Listen.
	URL, P2P string
	// CA is a file, with TLS.
	User, Password, PasswordFile, CA string

	sessions tls.ClientSessionCache

	chain   []*wire.MsgBlock // the node's best, from the genesis block
	pending []*wire.MsgTx
	clock   time.Time
	keys    map[string]*btcec.PrivateKey // by output script
	// spent never forgets, because the node's mempool keeps what a reorg drops.
	spent map[wire.OutPoint]bool
}

var btcd = tool("btcd")

// StartBtcd returns a node that has only the genesis block.
func StartBtcd(tb testing.TB, o BtcdOptions) *Btcd {
	tb.Helper()
	program, err := btcd()
	require.NoError(tb, err, "build btcd")
	home, rpc := tb.TempDir(), Address(tb)
	n := &Btcd{
		URL: "http://" + rpc, User: "assay", Password: rand.Text(), PasswordFile: filepath.Join(home, "password"),
		sessions: tls.NewLRUClientSessionCache(1),
		chain:    []*wire.MsgBlock{regtest.GenesisBlock}, keys: map[string]*btcec.PrivateKey{}, spent: map[wire.OutPoint]bool{},
		clock: time.Now().Add(-12 * time.Hour).Truncate(time.Second), // a node with an older tip takes itself to be syncing
	}
	require.NoError(tb, os.WriteFile(n.PasswordFile, []byte(n.Password+"\n"), 0o600))
	argv := []string{
		program, "--regtest", "--nodnsseed", "--nocfilters", "--datadir", home, "--logdir", home,
		"--rpclisten", rpc, "--rpcuser", n.User, "--rpcpass", n.Password, "--rpclimituser", "limited", "--rpclimitpass", n.Password + "2",
	}
	if o.TLS {
		n.URL, n.CA = "https://"+rpc, filepath.Join(home, "rpc.cert")
		argv = append(argv, "--rpccert", n.CA, "--rpckey", filepath.Join(home, "rpc.key"))
	} else {
		argv = append(argv, "--notls")
	}
	if o.Listen {
		n.P2P = Address(tb)
		argv = append(argv, "--listen", n.P2P, "--trickleinterval", "50ms")
	} else {
		argv = append(argv, "--nolisten")
	}
	n.Server = RunIn(tb, home, nil, argv...)
	n.Await(n.answers)
	return n
}

// Env is the variables with which any command of Assay reaches the node.
func (n *Btcd) Env() []string {
	return []string{"ASSAY_NODE=" + n.URL, "ASSAY_NODE_USER=" + n.User, "ASSAY_NODE_PASSWORD_FILE=" + n.PasswordFile, "ASSAY_NODE_CA=" + n.CA}
}

// Limited is the variables for btcd's limited user.
func (n *Btcd) Limited() []string {
	return []string{"ASSAY_NODE=" + n.URL, "ASSAY_NODE_USER=limited", "ASSAY_NODE_PASSWORD=" + n.Password + "2", "ASSAY_NODE_CA=" + n.CA}
}

// Flags says what Env does.
func (n *Btcd) Flags() []string {
	return []string{"--node=" + n.URL, "--node-user=" + n.User, "--node-password-file=" + n.PasswordFile, "--node-ca=" + n.CA}
}

// Restart kills the node if it runs, and starts it again. On regtest btcd
// erases its blocks at each start, so it is fed them again: meanwhile it is a
// node that is still syncing.
func (n *Btcd) Restart() {
	n.tb.Helper()
	n.RestartEmpty()
	n.Sync(n.Height())
}

// RestartEmpty is Restart without the blocks. Call Sync before mining.
func (n *Btcd) RestartEmpty() {
	n.tb.Helper()
	n.Kill()
	n.start()
	n.Await(n.answers)
}

// Sync feeds a restarted node its chain up to a height.
func (n *Btcd) Sync(height int) {
	n.tb.Helper()
	var has int
	require.NoError(n.tb, n.Call(&has, "getblockcount"))
	n.Submit(n.chain[has+1 : height+1]...)
}

func (n *Btcd) answers() error { return n.Call(nil, "getblockcount") }

// Call makes one RPC. The result may be nil.
func (n *Btcd) Call(result any, method string, params ...any) error {
	body, err := json.Marshal(map[string]any{"jsonrpc": "1.0", "id": 1, "method": method, "params": append([]any{}, params...)})
	if err != nil {
		return err
	}
	req, err := http.NewRequest(http.MethodPost, n.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.SetBasicAuth(n.User, n.Password)
	roots := x509.NewCertPool()
	if pem, err := os.ReadFile(n.CA); err == nil {
		roots.AppendCertsFromPEM(pem)
	}
	client := &http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots, ClientSessionCache: n.sessions}}}
	response, err := client.Do(req)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer := struct{ Result, Error any }{Result: result}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return fmt.Errorf("%s: %s: %w", method, response.Status, err)
	}
	if answer.Error != nil {
		return fmt.Errorf("%s: %v", method, answer.Error)
	}
	return nil
}
