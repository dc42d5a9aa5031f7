package group

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Sizes are a group's bounds and its desired number of nodes.
type Sizes struct {
	Min     int `json:"min"`
	Desired int `json:"desired"`
	Max     int `json:"max"`
}

func (s Sizes) String() string { return fmt.Sprintf("%d/%d/%d", s.Min, s.Desired, s.Max) }

// ResizeTo is the call that sends just the sizes that differ.
func (s Sizes) ResizeTo(to Sizes) (r Resize) {
	if to.Min != s.Min {
		r.Min = &to.Min
	}
	if to.Desired != s.Desired {
		r.Desired = &to.Desired
	}
	if to.Max != s.Max {
		r.Max = &to.Max
	}
	return r
}

// Resize is the input of one size call. A nil size is not sent.
type Resize struct {
	Min     *int `json:"min,omitempty"`
	Desired *int `json:"desired,omitempty"`
	Max     *int `json:"max,omitempty"`
}

// Over returns the sizes that the call leaves.
func (r Resize) Over(s Sizes) Sizes {
	if r.Min != nil {
		s.Min = *r.Min
	}
	if r.Desired != nil {
		s.Desired = *r.Desired
	}
	if r.Max != nil {
		s.Max = *r.Max
	}
	return s
}

// Contradiction says why no group can have all the sizes that are given, or is nil.
func (r Resize) Contradiction() error {
	above := func(a, b *int) bool { return a != nil && b != nil && *a > *b }
	switch {
	case r.Max != nil && *r.Max < 1:
		return errors.New("max can't be 0; to run no nodes, set min and desired to 0")
	case above(r.Min, r.Max):
		return fmt.Errorf("min %d is above max %d", *r.Min, *r.Max)
	case above(r.Min, r.Desired):
		return fmt.Errorf("desired %d is below min %d", *r.Desired, *r.Min)
	case above(r.Desired, r.Max):
		return fmt.Errorf("desired %d is above max %d", *r.Desired, *r.Max)
	}
	return nil
}

func (r Resize) String() string {
	var parts []string
	for i, size := range []*int{r.Min, r.Desired, r.Max} {
		if size != nil {
			parts = append(parts, fmt.Sprint([]string{"min ", "desired ", "max "}[i], *size))
		}
	}
	return strings.Join(parts, ", ")
}

// MostUnavailable is the most nodes that EKS replaces at once, whatever is asked.
const MostUnavailable = 100

// Unavailable is how many nodes an update may take away at once: a count or a percentage.
type Unavailable struct {
	Nodes   int `json:"nodes,omitempty"`
	Percent int `json:"percent,omitempty"`
}

// Of resolves u for a group of the given size. A percentage is rounded up.
func (u Unavailable) Of(desired int) int {
	nodes := u.Nodes
	if u.Percent > 0 {
		nodes = (desired*u.Percent + 99) / 100
	}
	return min(max(nodes, 1), MostUnavailable)
}

// Within lowers a count to a group's max, above which EKS refuses it.
// https://github.com/hashicorp/terraform-provider-aws/issues/26535
func (u Unavailable) Within(maxSize int) Unavailable {
	u.Nodes = min(u.Nodes, max(maxSize, 1))
	return u
}

func (u Unavailable) String() string {
	if u.Percent > 0 {
		return strconv.Itoa(u.Percent) + "%"
	}
	return strconv.Itoa(u.Nodes)
}
