package doctor

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func (e *checker) parameters(ctx context.Context) ([]Finding, error) {
	findings, count := slices.Clone(e.unread), 0
	for _, s := range e.subjects {
		count += len(s.Settings.Own)
		for _, rejection := range s.Settings.Rejections {
			findings = append(findings, e.rejected(s.Ref, rejection))
		}
	}
	for _, s := range e.subjects {
		more, err := e.unusable(ctx, s)
		if err != nil {
			return findings, err
		}
		// The rules find those above too, and a default may be wrong for several groups.
		for _, f := range more {
			if !slices.ContainsFunc(findings, func(earlier Finding) bool { return earlier.Message == f.Message }) {
				findings = append(findings, f)
			}
		}
	}
	return orElse(findings, "Checked %s under %s.", phrase.Count(count, "parameter"), e.Root), nil
}

func (e *checker) rejected(ref group.Ref, r settings.Rejection) Finding {
	f, name := found(Problem, "%v.", r), r.Parameter.Setting()
	_, known := settings.Lookup(name)
	switch {
	case path.Dir(r.Parameter.Name) != settings.Path(e.Root, ref):
		return f.fix("aws ssm delete-parameter --name %s", r.Parameter.Name)
	case known && !r.Parameter.Secure:
		return f.fix("nodetend set %v %s=VALUE, or nodetend unset %[1]v %[2]s", ref, name)
	}
	return f.fix("nodetend unset %v %s", ref, name)
}

// unusable finds well-formed parameters that reach no group, or that their group rejects.
func (e *checker) unusable(ctx context.Context, s plan.Snapshot) ([]Finding, error) {
	if s.Ref == group.Fleet {
		return nil, nil
	}
	if _, exists := s.Subject(); !exists {
		return e.orphans(ctx, s)
	}
	decided, err := e.decide(ctx, s)
	var findings []Finding
	for _, name := range slices.Sorted(maps.Keys(decided.Rejections)) {
		findings = append(findings, found(Problem, "%s.", decided.Rejections[name]).
			fix("write another value with nodetend set, or delete it with nodetend unset"))
	}
	return findings, err
}

func (e *checker) orphans(ctx context.Context, s plan.Snapshot) ([]Finding, error) {
	var names []string
	for _, p := range s.Settings.Own {
		if path.Dir(p.Name) == settings.Path(e.Root, s.Ref) {
			names = append(names, string(p.Setting()))
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	missing := "group " + s.Ref.String()
	if s.Ref.IsScope() {
		if cluster, err := e.EKS.Cluster(ctx, s.Ref.Cluster); err != nil || cluster.Endpoint != "" {
			return nil, err
		}
		missing = "cluster " + s.Ref.Cluster
	}
	return []Finding{found(Problem, "There is no %s for the parameters under %s.", missing, settings.Path(e.Root, s.Ref)).
		fix("nodetend unset %v %s", s.Ref, strings.Join(names, " "))}, nil
}
