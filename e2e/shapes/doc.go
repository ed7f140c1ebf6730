// Package shapes tests inspect, the shapes and the service profiles through the command line.
package shapes
