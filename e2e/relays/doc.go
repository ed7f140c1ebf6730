// Package relays tests first-relay evidence: listening to real nodes, logs, hints, and who may see what for how long.
package relays
