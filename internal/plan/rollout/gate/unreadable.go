package gate

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
)

// UnknownBake stands for a group whose stored state can't be read, and which may therefore be baking any build.
func UnknownBake(ref group.Ref) decision.GroupBake { return decision.GroupBake{Group: ref} }

// othersReadable holds a change that an unreadable state could be holding: by a halt, a failure to join or a stage's verdict.
func othersReadable(r Request) *condition.Condition {
	for _, place := range placesWithASay(r) {
		scope := place
		if !place.IsScope() {
			scope = group.ClusterScope(place.Cluster)
		}
		for _, other := range r.Facts.Bakes(scope) {
			if other.Began.IsZero() && place.Covers(other.Group) {
				return condition.OtherStateUnreadable.With("other", other.Group)
			}
		}
	}
	return nil
}

// placesWithASay are the scopes and groups at this site whose state can hold the group's change.
func placesWithASay(r Request) []group.Ref {
	places := []group.Ref{group.ClusterScope(r.Ref.Cluster)}
	fleet := r.Facts.SettingsOf(group.Fleet)
	if fleet.Owns(settings.OnAlarm) && fleet.OnAlarm != settings.OnAlarmNotify {
		places = append(places, group.Fleet)
	}
	if r.Change.Release == "" {
		return places // Stages are about releases.
	}
	for stages := slices.Clone(r.Settings.After); len(stages) > 0; stages = stages[1:] {
		leader := stages[0]
		switch {
		case leader.Site != "" || slices.Contains(places, leader):
		case leader.Name == group.Every:
			places, stages = append(places, leader), append(stages, r.Facts.Enrolled(leader.Cluster)...)
		default:
			places, stages = append(places, leader), append(stages, r.Facts.SettingsOf(leader).After...)
		}
	}
	return places
}
