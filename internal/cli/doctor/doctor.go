// Package doctor examines an installation, and says how to fix what is wrong with it.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
)

// Status is how grave a finding is.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Problem Status = "problem"
	Fixed   Status = "fixed"
)

// Finding is one result of a check.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// Code is set if the finding is one of a group's conditions.
	Code condition.Code `json:"code,omitempty"`

	// NoStack marks the finding that there is no stack.
	NoStack bool `json:"-"`
	// Repair, if set, puts the matter right if that is still safe, and returns how it then stands.
	Repair func(context.Context) (Finding, error) `json:"-"`
}

func found(status Status, format string, args ...any) Finding {
	return Finding{Status: status, Message: fmt.Sprintf(format, args...)}
}

func (f Finding) fix(format string, args ...any) Finding {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}

// orElse is the findings, or if there are none, that all is well.
func orElse(findings []Finding, format string, args ...any) []Finding {
	if len(findings) > 0 {
		return findings
	}
	return []Finding{found(OK, format, args...)}
}

// checker is one run of the checks.
type checker struct {
	*account.Account
	view *observe.View
	// subjects are the scopes and groups that nodetend has business with.
	subjects []plan.Snapshot
	unread   []Finding
	decided  map[group.Ref]account.Decision
}

// Examine runs every check. One that can't be made is a problem, and stops no other.
func Examine(ctx context.Context, acct *account.Account) ([]Finding, error) {
	e := &checker{Account: acct, view: acct.NewView(), decided: map[group.Ref]account.Decision{}}
	if err := e.read(ctx); err != nil {
		return nil, err
	}
	var all []Finding
	for _, check := range []struct {
		name       string
		needsStack bool
		run        func(context.Context) ([]Finding, error)
	}{
		{"stack", false, e.stack},
		{"rules", true, e.triggers},
		{"sweeps", true, e.sweeps},
		{"failure queue", true, e.failureQueue},
		{"hub", true, e.hub},
		{"parameters", false, e.parameters},
		{"quotas", false, e.quotas},
		{"health", false, e.health},
		{"AMI types", false, e.amiTypes},
		{"image sources", false, e.imageSources},
		{pairCheck, false, e.pairs},
		{"shrink", true, e.shrink},
		{"cluster access", true, e.clusterAccess},
		{cordonCheck, true, e.cordons},
		{protectionCheck, false, e.protection},
	} {
		if check.needsStack && e.Stack == nil {
			continue
		}
		findings, err := check.run(ctx)
		if err != nil {
			findings = append(findings, found(Problem, "Could not check: %v.", account.Explain(err)))
		}
		for _, f := range findings {
			f.Check = check.name
			all = append(all, f)
		}
	}
	return all, nil
}

func (e *checker) read(ctx context.Context) error {
	if err := account.Prefetch(ctx, e.view, group.Fleet); err != nil {
		return err
	}
	refs, err := account.Members(ctx, e.view)
	if err != nil {
		return err
	}
	for _, ref := range slices.Insert(refs, 0, group.Fleet) {
		s, err := e.Snapshot(ctx, e.view, ref)
		switch {
		case err == nil:
			e.subjects = append(e.subjects, s)
		case account.Denied(err):
			return err
		default:
			e.unread = append(e.unread, found(Problem, "Could not read %v: %v.", ref, account.Explain(err)))
		}
	}
	return nil
}

// decide runs the rules on a group once for all the checks.
func (e *checker) decide(ctx context.Context, s plan.Snapshot) (account.Decision, error) {
	if decided, ok := e.decided[s.Ref]; ok {
		return decided, nil
	}
	decided, err := account.Decide(ctx, e.view, s, nil)
	if err == nil {
		e.decided[s.Ref] = decided
	}
	return decided, err
}
