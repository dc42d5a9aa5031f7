package iam

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// ResourcePolicy is a resource's own policy. The zero value is that of a resource which has none.
type ResourcePolicy struct {
	Version   string
	Statement []ResourceStatement
}

// ResourceStatement allows or denies something to whole accounts.
type ResourceStatement struct {
	Statement
	Principal Principal
}

// Principal lists account ids, or has "*" for everyone.
type Principal struct{ AWS Strings }

// UnmarshalJSON implements json.Unmarshaler.
func (p *Principal) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &p.AWS)
	}
	type plain Principal
	return wire.DecodeJSON(data, (*plain)(p))
}

const (
	principalAccount = "${aws:PrincipalAccount}"
	// withVariables is the version of the policy language that has variables. In the older one they are plain text.
	withVariables = "2012-10-17"
)

var accountOrAll = regexp.MustCompile(`^(\d{12}|\*)$`)

// Validate reports a statement that IAM would refuse or that Objection cannot judge.
func (p ResourcePolicy) Validate() error {
	for _, s := range p.Statement {
		if s.Effect != "Allow" && s.Effect != "Deny" || len(s.Principal.AWS) == 0 {
			return errors.New("a resource's policy statement needs a Principal, and the Effect Allow or Deny")
		}
		if slices.ContainsFunc(s.Principal.AWS, func(who string) bool { return !accountOrAll.MatchString(who) }) {
			return wire.Unimplemented("principals other than account ids, as in %v", s.Principal.AWS)
		}
		if err := s.validate(); err != nil {
			return err
		}
	}
	return nil
}

// Objection says why the policy of a resource that owner has keeps out a caller from account, or returns "".
// A denial always wins. Only another account needs an Allow, and the caller's own role must allow the call in any case.
// https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_evaluation-logic-cross-account.html
func (p ResourcePolicy) Objection(owner, account string, request wire.Permission) string {
	var variables *strings.Replacer
	if p.Version == withVariables {
		variables = strings.NewReplacer(principalAccount, account)
	}
	allowed := account == owner
	for _, s := range p.Statement {
		if !matchesAny(s.Principal.AWS, account) || !s.covers(request, variables) {
			continue
		}
		if s.Effect == "Deny" {
			return "with an explicit deny in a resource-based policy"
		}
		allowed = true
	}
	if !allowed {
		return "because no resource-based policy allows the " + request.Action + " action"
	}
	return ""
}
