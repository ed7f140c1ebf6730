// Package node tests scans of a node: a real btcd, and a stand-in that serves Bitcoin Core's answers.
package node
