// Package iam evaluates the inline policies of a stack's roles, and the policies of its tables.
package iam

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Policy is the statements of one role. What none of them allows is denied.
type Policy []Statement

// Statement is a policy statement, as a template writes it.
type Statement struct {
	Sid      string
	Effect   string
	Action   Strings
	Resource Strings
	// NotResource comes in place of Resource, and means every resource but these.
	NotResource Strings
	// Condition maps an operator to context keys and the values that they may have.
	Condition map[string]map[string]Strings
}

// Strings is a list that a policy may also write as its only member.
type Strings []string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Strings) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '[':
		return json.Unmarshal(data, (*[]string)(s))
	case 't', 'f':
		*s = Strings{string(data)}
		return nil
	default:
		*s = Strings{""}
		return json.Unmarshal(data, &(*s)[0])
	}
}

// operators compare the values of a context key, nil if it is absent, with a condition's.
var operators = map[string]func(have, want []string) bool{
	"StringEquals": func(have, want []string) bool { return len(have) == 1 && slices.Contains(want, have[0]) },
	"StringLike":   func(have, want []string) bool { return len(have) == 1 && matchesAny(want, have[0]) },
	"ArnEquals":    func(have, want []string) bool { return len(have) == 1 && matchesAny(want, have[0]) },
	"ArnLike":      func(have, want []string) bool { return len(have) == 1 && matchesAny(want, have[0]) },
	"StringEqualsIfExists": func(have, want []string) bool {
		return len(have) == 0 || len(have) == 1 && slices.Contains(want, have[0])
	},
	"ForAnyValue:StringEquals": func(have, want []string) bool {
		return slices.ContainsFunc(have, func(value string) bool { return slices.Contains(want, value) })
	},
	"ForAnyValue:StringNotEquals": func(have, want []string) bool {
		return slices.ContainsFunc(have, func(value string) bool { return !slices.Contains(want, value) })
	},
	"ForAnyValue:StringNotLike": func(have, want []string) bool {
		return slices.ContainsFunc(have, func(value string) bool { return !matchesAny(want, value) })
	},
	"ForAllValues:StringEquals": func(have, want []string) bool {
		return !slices.ContainsFunc(have, func(value string) bool { return !slices.Contains(want, value) })
	},
	"Null": func(have, want []string) bool { return slices.Contains(want, strconv.FormatBool(len(have) == 0)) },
	"ForAllValues:StringLike": func(have, want []string) bool {
		return !slices.ContainsFunc(have, func(value string) bool { return !matchesAny(want, value) })
	},
}

// Validate reports a statement that IAM would refuse or that Allows cannot judge.
func (p Policy) Validate() error {
	for _, s := range p {
		if s.Effect != "Allow" {
			return wire.Unimplemented("the policy effect %q", s.Effect)
		}
		if err := s.validate(); err != nil {
			return err
		}
	}
	return nil
}

func (s Statement) validate() error {
	if len(s.Action) == 0 || (len(s.Resource) == 0) == (len(s.NotResource) == 0) {
		return errors.New("a policy statement needs an Action and a Resource, or a NotResource in place of that")
	}
	if slices.Contains(s.Resource, "") {
		return errors.New("a policy statement has an empty Resource")
	}
	for operator := range s.Condition {
		if operators[operator] == nil {
			return wire.Unimplemented("the condition operator %q", operator)
		}
	}
	return nil
}

// Allows implements wire.Role for a valid policy.
func (p Policy) Allows(request wire.Permission) bool {
	return slices.ContainsFunc(p, func(s Statement) bool { return s.covers(request, nil) })
}

// covers reports whether the statement speaks of a request. Any variables are filled in to the conditions' values.
func (s Statement) covers(request wire.Permission, variables *strings.Replacer) bool {
	action := strings.ToLower(request.Action)
	named := func(pattern string) bool { return matches(strings.ToLower(pattern), action) }
	if !slices.ContainsFunc(s.Action, named) || !s.reaches(request.Resource) {
		return false
	}
	for operator, keys := range s.Condition {
		for key, want := range keys {
			if !operators[operator](lookUp(request.Conditions, key), fill(want, variables)) {
				return false
			}
		}
	}
	return true
}

func (s Statement) reaches(resource string) bool {
	if len(s.NotResource) > 0 {
		return !matchesAny(s.NotResource, resource)
	}
	return matchesAny(s.Resource, resource)
}

func fill(values []string, variables *strings.Replacer) []string {
	if variables == nil {
		return values
	}
	filled := make([]string, len(values))
	for i, value := range values {
		filled[i] = variables.Replace(value)
	}
	return filled
}

// lookUp finds a context key, whose case does not matter.
func lookUp(context map[string][]string, key string) []string {
	for name, values := range context {
		if strings.EqualFold(name, key) {
			return values
		}
	}
	return nil
}

func matchesAny(patterns []string, s string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, s) })
}

// matches reports whether s fits pattern, in which * is any text and ? any one character.
func matches(pattern, s string) bool {
	for ; pattern != ""; pattern, s = pattern[1:], s[1:] {
		if pattern[0] == '*' {
			for i := len(s); i >= 0; i-- {
				if matches(pattern[1:], s[i:]) {
					return true
				}
			}
			return false
		}
		if s == "" || pattern[0] != '?' && pattern[0] != s[0] {
			return false
		}
	}
	return s == ""
}
