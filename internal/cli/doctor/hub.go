package doctor

import (
	"context"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// hub checks that the site reports, and that its groups' leaders at other sites do.
func (e *checker) hub(ctx context.Context) ([]Finding, error) {
	if e.Hub == nil {
		return nil, nil
	}
	sites, err := e.Hub.Sites(ctx)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	reports := func(site hub.Site) bool {
		return site.Name == e.Site && site.Stack == e.Stack.StateMachine && e.Now().Sub(site.At) <= condition.ReportLife
	}
	if !slices.ContainsFunc(sites, reports) {
		findings = append(findings, found(Problem, "The hub has no report from this stack, as %s, of the last %s.",
			e.Site, phrase.Span(condition.ReportLife)).
			fix("give a new stack five minutes; then check that the hub's Accounts and Sites list it, and that no other stack has its Site"))
	}
	for _, s := range e.subjects {
		why, err := e.view.MissingReport(ctx, s)
		if err != nil {
			return findings, err
		} else if why != "" {
			findings = append(findings, found(Problem, "%v can't take a release, because %s.", s.Ref, why).fix("nodetend status --all-sites"))
		}
	}
	return orElse(findings, "%s reports to a hub of %s.", e.Site, phrase.Count(len(sites), "site")), nil
}
