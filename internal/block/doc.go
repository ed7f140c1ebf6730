// Package block decodes serialized blocks into flat, pointer-free tables. It is
// the hottest code of a scan: a reused Block allocates nothing, and scripts stay
// where they are in the raw bytes.
//
// Decode checks what a block says about itself. Proof of work and the link to
// the parent are the caller's to check. Scripts are not run, and witnesses are
// not hashed, so the witness commitment is not checked.
package block
