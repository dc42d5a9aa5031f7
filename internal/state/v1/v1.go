// Package v1 has the items of format 1 that format 2 replaced. They are frozen: tables still hold them.
// Fields that an upgrade has no use for, such as the tokens of calls that are harmless to repeat, are left out.
package v1

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// State has a field for each item.
type State struct {
	Edits   Edits
	Rollout Rollout
	Surplus Surplus
	Removal Removal
	Reshape Reshape
}

// Items names the fields.
func (s *State) Items() map[string]any {
	return map[string]any{"edits": &s.Edits, "rollout": &s.Rollout, "surplus": &s.Surplus, "removal": &s.Removal, "reshape": &s.Reshape}
}

// Call is a call to EKS. It has an ID once it is known to have been made.
type Call struct {
	Token   string    `json:"token"`
	At      time.Time `json:"at"`
	ID      string    `json:"id"`
	EndSeen bool      `json:"endSeen"`
}

// Edits is what has become of the size edits.
type Edits struct {
	Min     Field     `json:"min"`
	Desired Field     `json:"desired"`
	Max     Field     `json:"max"`
	Sending *Sending  `json:"sending"`
	RetryAt time.Time `json:"retryAt"`
	Awaited *struct {
		Nodes int       `json:"nodes"`
		Since time.Time `json:"since"`
	} `json:"awaited"`
}

// Field is what has become of one size's edits.
type Field struct {
	Settled Value `json:"settled"`
	InForce bool  `json:"inForce"`
	// Acted is the number for which nodes were added in mid-update. The edit stayed waiting.
	Acted      int       `json:"acted"`
	Waiting    string    `json:"waiting"`
	HeldSince  time.Time `json:"heldSince"`
	Conflicted bool      `json:"conflicted"`
}

// Value is one write of a size.
type Value struct {
	Edit   string `json:"edit"`
	Number int    `json:"number"`
}

// Sending is a size call.
type Sending struct {
	Call
	Resize  group.Resize     `json:"resize"`
	Before  group.Sizes      `json:"before"`
	Edits   map[string]Value `json:"edits"`
	Lagging *int             `json:"lagging"`
}

// Rollout is where the group's updates stand.
type Rollout struct {
	Run   *Run `json:"run"`
	Tries []struct {
		Goal   string    `json:"goal"`
		Failed int       `json:"failed"`
		First  time.Time `json:"first"`
		Last   time.Time `json:"last"`
	} `json:"tries"`
}

// Run is a change of nodes. Its Method is empty for an update by EKS.
type Run struct {
	Call
	From     string         `json:"from"`
	To       string         `json:"to"`
	Goal     string         `json:"goal"`
	Method   string         `json:"method"`
	Rollback bool           `json:"rollback"`
	Release  string         `json:"release"`
	Types    []string       `json:"types"`
	Template group.Template `json:"template"`
	Ours     bool           `json:"ours"`
	// Pacing marks the configuration update that comes before the version update.
	Pacing bool `json:"pacing"`
}

// Surplus is what is known of an update's extra nodes.
type Surplus struct {
	Watch    *Watch `json:"watch"`
	Leftover *struct {
		ASG     string    `json:"asg"`
		Max     int       `json:"max"`
		Raised  int       `json:"raised"`
		Fits    *int      `json:"fits"`
		RetryAt time.Time `json:"retryAt"`
	} `json:"leftover"`
}

// Watch is what has been seen during one update.
type Watch struct {
	Baseline *struct {
		ASG      string         `json:"asg"`
		Sizes    group.Sizes    `json:"sizes"`
		Template group.Template `json:"template"`
		Zones    []string       `json:"zones,omitempty"`
	} `json:"baseline"`
	High   int         `json:"high"`
	Last   group.Sizes `json:"last"`
	RoseAt time.Time   `json:"roseAt"`
	Unmet  string      `json:"unmet"`
	GaveUp bool        `json:"gaveUp"`
	Write  *struct {
		Token     string      `json:"token"`
		Before    group.Sizes `json:"before"`
		Landed    bool        `json:"landed"`
		Disturbed bool        `json:"disturbed"`
		Raised    bool        `json:"raised"`
	} `json:"write"`
}

// Removal is a removal of nodes.
type Removal struct {
	For  string `json:"for"`
	Plan struct {
		Keep   []string    `json:"keep"`
		Remove []string    `json:"remove"`
		Target group.Sizes `json:"target"`
	} `json:"plan"`
	Began     time.Time `json:"began"`
	Protected []string  `json:"protected"`
	Lowered   time.Time `json:"lowered"`
	Drains    bool      `json:"drains"`
	Cordoned  bool      `json:"cordoned"`
	RetryAt   time.Time `json:"retryAt"`
}

// Reshape is where changes of type and image stand.
type Reshape struct {
	Met       map[string]string `json:"met"`
	Launch    group.Launch      `json:"launch"`
	Owed      bool              `json:"owed"`
	Twin      *Twin             `json:"twin"`
	Recycling *Recycling        `json:"recycling"`
}

// Arrival is the wait for new nodes.
type Arrival struct {
	Since time.Time `json:"since"`
	Ready bool      `json:"ready"`
}

// Twin is a replacement.
type Twin struct {
	Name    string      `json:"name"`
	Sizes   group.Sizes `json:"sizes"`
	Token   string      `json:"token"`
	Created bool        `json:"created"`
	Arrival Arrival     `json:"arrival"`
	Failure string      `json:"failure"`
	Undone  bool        `json:"undone"`
	RetryAt time.Time   `json:"retryAt"`
	Aside   bool        `json:"aside"`
}

// Recycling is a recycle.
type Recycling struct {
	Token   string `json:"token"`
	Started bool   `json:"started"`
	Batch   *struct {
		Before   group.Sizes `json:"before"`
		Nodes    int         `json:"nodes"`
		Outdated int         `json:"outdated"`
		Grown    bool        `json:"grown"`
		Arrival  Arrival     `json:"arrival"`
		Stuck    bool        `json:"stuck"`
	} `json:"batch"`
	Skew    int    `json:"skew"`
	Failure string `json:"failure"`
}
