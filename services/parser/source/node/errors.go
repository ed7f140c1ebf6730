package node

import (
	"errors"
	"fmt"
)

var (
	// ErrAway is a node that does not answer, is warming up, or is too busy.
	ErrAway = errors.New("it is not available")
	// ErrLasting is wrapped by every fault that waiting cannot mend.
	ErrLasting = errors.New("lasting fault")
	// ErrAbsent is a block or a height that the node does not have.
	ErrAbsent = errors.New("absent")
)

type lasting struct{ error }

func (e lasting) Unwrap() []error { return []error{e.error, ErrLasting} }

func refuse(format string, args ...any) error { return lasting{fmt.Errorf(format, args...)} }

// The codes of a node's errors.
const (
	codeMisc       = -1 // Core's pruned block, and btcd's height out of range
	codeNotFound   = -5
	codeOutOfRange = -8
	codeWarmingUp  = -28
)

// failure is a node's answer to a call that it could not do.
type failure struct {
	Code    int
	Message string
}

func (f *failure) Error() string { return fmt.Sprintf("%.200s (code %d)", f.Message, f.Code) }

func (f *failure) Unwrap() error {
	switch f.Code {
	case codeMisc, codeNotFound, codeOutOfRange:
		return ErrAbsent
	case codeWarmingUp:
		return ErrAway
	}
	return nil
}
