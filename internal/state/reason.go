package state

import (
	"fmt"
	"time"
)

// Code names a kind of Reason. Rules compare codes, and never messages.
type Code string

// Reason says why a step failed or was not taken. Unlike a condition it is stored, and so is a clause in plain words.
type Reason struct {
	Code    Code   `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
	// Until is when the reason ends, if time alone ends it.
	Until time.Time `json:"until,omitzero"`
}

// Because makes a Reason. Its message is a clause that can follow "because".
func Because(code Code, format string, args ...any) *Reason {
	return &Reason{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Till gives the reason its end.
func (r *Reason) Till(end time.Time) *Reason {
	r.Until = end
	return r
}

func (r *Reason) Error() string { return r.Message }
