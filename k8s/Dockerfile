# From the repository's root: docker build -f k8s/Dockerfile -t assay .
# --build-arg VERSION=v0.1.0 --build-arg COMMIT=HASH gives `assay version` its answer.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION COMMIT
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath \
    -ldflags="-s -w -X github.com/assay-btc/assay/internal/version.release=$VERSION -X github.com/assay-btc/assay/internal/version.commit=$COMMIT" \
    -o /assay ./cmd/assay

FROM scratch
# For a NATS, Temporal or trace collector whose certificate is from a public authority.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /assay /usr/bin/assay
ENV PATH=/usr/bin
USER 65532:65532
EXPOSE 7400
ENTRYPOINT ["assay"]
