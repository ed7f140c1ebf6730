// Package alerts tests watches, their alerts and their delivery on crafted chains.
package alerts
