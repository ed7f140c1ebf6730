#!/usr/bin/env bash
# Keeps a deployment's tokens and certificates in DIR, and prints them as Kubernetes Secrets:
#
#   k8s/secrets.sh DIR | kubectl apply --server-side -f -
#
# Each run keeps the tokens, authorities and keys that exist, and signs the certificates
# for another year. NAMEs are further host names of the gateway. It needs openssl and kubectl.
set -euo pipefail
umask 077

if [[ $# -eq 0 || $1 == -* ]]; then
	echo "usage: $0 DIR [NAME...]" >&2
	exit 2
fi
mkdir -p "$1"
cd "$1"
shift

# A token starts with letters, since NATS's configuration would read digits as a number.
token() {
	[[ ! -s $1.token ]] || return 0
	local random
	random=$(openssl rand -hex 24)
	printf %s "assay_$random" >"$1.token"
}

key() { [[ -s $1.key ]] || openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$1.key"; }

# caller NAME ROLE admits a token at the gateway. Only its hash goes into the list.
caller() {
	token "$1"
	echo "$1 $2 sha256:$(openssl dgst -sha256 -r <"$1.token" | cut -d' ' -f1)"
}

# sign NAME EXTENSIONS OPTION... writes NAME.crt.
sign() {
	key "$1"
	openssl req -new -key "$1.key" -subj "/CN=$1" |
		openssl x509 -req -set_serial "0x$(openssl rand -hex 16)" -extfile <(echo "$2") -out "$1.crt" "${@:3}"
}

# certificate NAME AUTHORITY USAGE HOST... Loopback is named for kubectl port-forward.
certificate() {
	[[ -s $2.crt ]] || sign "$2" $'basicConstraints=critical,CA:true\nkeyUsage=critical,keyCertSign' -signkey "$2.key" -days 3650
	sign "$1" "extendedKeyUsage=$3"$'\n'"subjectAltName=$(printf 'DNS:%s,' "${@:4}" localhost)IP:127.0.0.1" -CA "$2.crt" -CAkey "$2.key" -days 365
}

# secret NAMESPACE NAME KEY=FILE...
secret() {
	local files=("${@:3}")
	echo ---
	kubectl create secret generic "$2" --namespace "$1" "${files[@]/#/--from-file=}" --dry-run=client --output yaml
}

token cluster
token nats
if [[ ! -s tokens ]]; then
	{ caller operator operator && caller prometheus reader; } >tokens
fi

# Three authorities, so that no system's certificate opens another.
certificate assay assay-ca serverAuth assay-gateway.assay.svc '*.assay-shard.assay.svc' pods.assay.svc "$@"
certificate nats nats-ca serverAuth,clientAuth nats.nats.svc '*.nats-headless'
certificate temporal temporal-ca serverAuth,clientAuth temporal-frontend.temporal.svc
certificate temporal-client temporal-ca clientAuth

secret assay assay-tls ca.crt=assay-ca.crt tls.crt=assay.crt tls.key=assay.key
secret assay assay-cluster token=cluster.token
secret assay assay-tokens tokens=tokens
secret assay assay-metrics token=prometheus.token
secret assay assay-nats ca.crt=nats-ca.crt token=nats.token
secret assay assay-temporal ca.crt=temporal-ca.crt tls.crt=temporal-client.crt tls.key=temporal-client.key
secret nats nats-server ca.crt=nats-ca.crt tls.crt=nats.crt tls.key=nats.key token=nats.token
secret temporal temporal-server ca.crt=temporal-ca.crt tls.crt=temporal.crt tls.key=temporal.key
