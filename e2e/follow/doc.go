// Package follow tests scan --follow, on a blocks folder and on a real btcd.
package follow
