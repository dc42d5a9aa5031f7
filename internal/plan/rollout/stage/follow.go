package stage

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
)

// Follower is a group that takes releases after others.
type Follower struct {
	facts decision.Facts
	now   time.Time
	soak  time.Duration
	// self has only what it takes to find the group's leaders.
	self decision.StageReport
	// Skipped are the names in a default after that can't apply to this group.
	Skipped []string
}

// FollowerOf is the group that a decision is about.
func FollowerOf(in decision.Input) Follower {
	f := Follower{
		facts: in.Facts, now: in.Now, soak: in.Settings.Soak,
		self: decision.StageReport{Group: in.Ref, Family: release.ChannelOf(in.Group).Family()},
	}
	for _, leader := range in.Settings.After {
		if !in.Settings.Owns(settings.After) && f.ofOtherFamily(leader) {
			f.Skipped = append(f.Skipped, leader.String())
		} else {
			f.self.After = append(f.self.After, leader)
		}
	}
	return f
}

// ofOtherFamily reports whether a name in after is known to mean only groups that can never run the follower's builds.
func (f Follower) ofOtherFamily(leader group.Ref) bool {
	switch {
	case f.self.Family == "" || f.noReport(leader) != nil:
		return false
	case leader.Name != group.Every:
		family := f.familyOf(leader)
		return family != "" && family != f.self.Family
	case leader.Site == "":
		return len(f.facts.Enrolled(leader.Cluster)) > 0 && len(f.members(leader, f.self)) == 0
	}
	enrolled := func(r decision.StageReport) bool { return r.Enrolled }
	return slices.ContainsFunc(f.facts.Remote(leader.Site, leader.Cluster).Reports, enrolled) && len(f.members(leader, f.self)) == 0
}

func (f Follower) familyOf(ref group.Ref) release.Family {
	if ref.Site == "" {
		return f.facts.Peer(ref).Channel.Family()
	}
	return f.report(ref).Family
}

func (f Follower) report(ref group.Ref) decision.StageReport {
	if ref.Site == "" {
		return localReport(f.facts, f.now, ref)
	}
	for _, r := range f.facts.Remote(ref.Site, ref.Cluster).Reports {
		if r.Group == ref {
			return r
		}
	}
	return decision.StageReport{Group: ref}
}

// members are the groups that cluster/* means to a follower.
func (f Follower) members(every group.Ref, follower decision.StageReport) (refs []group.Ref) {
	if every.Site == "" {
		refs = slices.DeleteFunc(slices.Clone(f.facts.Enrolled(every.Cluster)), func(ref group.Ref) bool {
			return f.facts.Peer(ref).Channel.Family() != follower.Family
		})
	} else {
		for _, r := range f.facts.Remote(every.Site, every.Cluster).Reports {
			if r.Enrolled && r.Family == follower.Family {
				refs = append(refs, r.Group)
			}
		}
	}
	return slices.DeleteFunc(refs, func(ref group.Ref) bool { return ref == follower.Group })
}

// leaders are the groups that a group's after means.
func (f Follower) leaders(of decision.StageReport) (refs []group.Ref) {
	for _, ref := range of.After {
		if ref.Name == group.Every {
			refs = append(refs, f.members(ref, of)...)
		} else {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Missing says which name in after can't mean any group, or "". Another site's groups are a matter for Unreported.
func (f Follower) Missing() string {
	for _, leader := range f.self.After {
		switch {
		case leader.Site != "":
			if f.facts.Remote(leader.Site, leader.Cluster).NoHub {
				return fmt.Sprintf("%v is at another site, and this stack has no HubTableArn", leader)
			}
		case leader.Name == group.Every:
			if len(f.facts.Enrolled(leader.Cluster)) == 0 {
				return "there is no enrolled node group in " + leader.Cluster
			}
		case !f.facts.Peer(leader).Exists:
			return "there is no node group " + leader.String()
		}
	}
	return ""
}

// Fault says why the after groups, none of which is Missing, can't go first, or "".
func (f Follower) Fault() string {
	if _, cycle := f.earlier(); cycle != nil {
		names := make([]string, len(cycle))
		for i, ref := range cycle {
			names[i] = ref.String()
		}
		return "the order goes in a circle: " + strings.Join(names, " after ")
	}
	for _, ref := range f.self.After {
		if ref.Name == group.Every && len(f.members(ref, f.self)) == 0 && f.noReport(ref) == nil {
			return fmt.Sprintf("%v means no group that runs %s releases", ref, f.self.Family)
		}
	}
	for _, leader := range f.leaders(f.self) {
		switch r := f.report(leader); {
		case f.noReport(leader) != nil:
		case r.Family != f.self.Family:
			return fmt.Sprintf("%v does not run %s releases", leader, f.self.Family)
		case r.Fault != "" && leader.Site != "":
			return fmt.Sprintf("at %s, %s", leader.Site, r.Fault)
		case r.Fault != "":
			return r.Fault
		}
	}
	return ""
}

// earlier has the reports of the after groups, of theirs, and so on. It stops at the first cycle that it meets.
func (f Follower) earlier() (reports []decision.StageReport, cycle []group.Ref) {
	seen := map[group.Ref]bool{}
	var walk func(path []group.Ref, last decision.StageReport)
	walk = func(path []group.Ref, last decision.StageReport) {
		for _, leader := range f.leaders(last) {
			if i := slices.Index(path, leader); i >= 0 && cycle == nil {
				cycle = append(slices.Clone(path[i:]), leader)
			}
			if cycle == nil && !seen[leader] {
				r := f.report(leader)
				seen[leader], reports = true, append(reports, r)
				walk(append(slices.Clone(path), leader), r)
			}
		}
	}
	walk([]group.Ref{f.self.Group}, f.self)
	return reports, cycle
}

// Block finds an alarm that fired on a build, in any earlier stage or in the group itself.
func (f Follower) Block(build string) (release.Block, bool) {
	for _, r := range f.witnesses() {
		if block, blocked := findBlock(f.facts, r, build, ""); blocked {
			return block, true
		}
	}
	return release.Block{}, false
}

// BlockOnVersion is Block for an alarm that fired on a Kubernetes version, with a release's build or a newer one.
// There is no way back from a version, so an older build is no way round that.
func (f Follower) BlockOnVersion(version, name string) (release.Block, bool) {
	for _, r := range f.witnesses() {
		builds := []string{release.BuildOf(name)}
		for _, period := range r.Periods {
			if release.NoNewer(name, period.Release) {
				builds = append(builds, release.BuildOf(period.Release))
			}
		}
		for _, build := range builds {
			if block, blocked := findBlock(f.facts, r, build, version); blocked {
				return block, true
			}
		}
	}
	return release.Block{}, false
}

// witnesses are the groups whose blocks count. A block outlasts its group's place in cluster/*, until someone clears it.
func (f Follower) witnesses() []decision.StageReport {
	stages, _ := f.earlier()
	all := append(slices.Clone(stages), f.report(f.self.Group))
	for _, r := range append(stages, f.self) {
		for _, every := range r.After {
			if every.Name == group.Every {
				all = append(all, f.formerMembers(every)...)
			}
		}
	}
	return all
}

// formerMembers has a bare report for each stored block of a group under cluster/*.
func (f Follower) formerMembers(every group.Ref) (reports []decision.StageReport) {
	blocks := f.facts.Blocks()
	if every.Site != "" {
		blocks = f.facts.Remote(every.Site, every.Cluster).Blocks
	}
	for _, block := range blocks {
		if every.Covers(block.Leader) {
			reports = append(reports, decision.StageReport{Group: block.Leader, Blocks: []release.Block{block}})
		}
	}
	return reports
}
