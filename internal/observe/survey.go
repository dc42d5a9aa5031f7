package observe

import (
	"context"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/store"
)

// surveyPages bounds a survey's reads of Parameter Store. A page has up to ten parameters.
const surveyPages = 10

// Survey is where a sweep must look.
type Survey struct {
	Clusters []string
	// Unlisted is why there may be more clusters.
	Unlisted error
	// Leaders are groups that others follow. There may be more.
	Leaders []group.Ref
	Records store.Records
	// Next is where the next survey should go on.
	Next string
}

// Survey finds the clusters in a few calls, however large the fleet. If those read all the parameters, they are prefetched.
// If not, it takes the clusters that EKS has, and each survey reads on through the parameters, for one that names no cluster of EKS.
func (l *Look) Survey(ctx context.Context, from string) (Survey, error) {
	records, err := l.Store.Groups(ctx, "")
	if err != nil {
		return Survey{}, err
	}
	parameters, next, err := l.Params.Scan(ctx, l.Root, from, surveyPages)
	if err != nil && from != "" {
		return l.Survey(ctx, "") // AWS does not say how long its place in a list is good for.
	} else if err != nil {
		return Survey{}, err
	}

	s := Survey{Records: records, Next: next}
	if from == "" && next == "" {
		l.takeIn("", records, parameters)
		s.Leaders = slices.SortedFunc(maps.Keys(l.prefetched.leaders), group.Ref.Compare)
		s.Clusters, s.Unlisted = l.Clusters(ctx)
		return s, nil
	}
	s.Clusters, s.Unlisted = l.EKS.Clusters(ctx)
	for ref := range records.Groups {
		s.Clusters = append(s.Clusters, ref.Cluster)
	}
	for _, p := range parameters {
		s.Clusters = append(s.Clusters, settings.Owner(l.Root, p.Name).Cluster)
	}
	s.Clusters = clusterNames(s.Clusters)
	return s, nil
}

// clusterNames orders names, and drops repeats and the fleet's own.
func clusterNames(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == group.Defaults })
}
