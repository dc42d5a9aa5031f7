package scenario

import (
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// EKS holds the timings and behaviours that AWS does not document.
type EKS struct {
	// Profile says where the other values started from. Scenario.UseProfile changes it and them.
	Profile Profile `key:"profile"`

	Setup         Duration `key:"setup"`
	SurgeGap      Duration `key:"surge-gap"`
	Launch        Duration `key:"launch"`
	Replace       Duration `key:"replace"`
	Terminate     Duration `key:"terminate"`
	ScaleDownStep Duration `key:"scale-down-step"`
	Tail          Duration `key:"tail"`
	ShrinkTail    Duration `key:"shrink-tail"`
	ConfigUpdate  Duration `key:"config-update"`
	CreateGroup   Duration `key:"create-group"`
	DeleteGroup   Duration `key:"delete-group"`
	ConfigLag     Duration `key:"config-lag"`
	DrainDeadline Duration `key:"drain-deadline"`
	Rebalance     Duration `key:"rebalance"`

	OutsideShrink eks.Reaction `key:"outside-shrink" oneof:"stops|undershoots|relaunches|exits|idles"`
	OldNodes      eks.OldNodes `key:"old-nodes" oneof:"replaced|decremented|replaced-if-needed"`
	Surge         eks.Surge    `key:"surge" oneof:"ceiling|least|random|zones"`
	NoChange      eks.NoChange `key:"no-change" oneof:"replaces|ignored|refused"`

	RestoresMax        bool `key:"restores-max"`
	RestoresSize       bool `key:"restores-size"`
	EarlyScaleDown     bool `key:"early-scale-down"`
	MarksNewNodes      bool `key:"marks-new-nodes"`
	AnyRaiseExits      bool `key:"any-raise-exits"`
	HidesSurge         bool `key:"hides-surge"`
	RoundsDown         bool `key:"rounds-down"`
	FollowsCluster     bool `key:"follows-cluster"`
	WritesStaleDesired bool `key:"writes-stale-desired"`
	CloudTrail         bool `key:"cloudtrail"`
}

func (e *EKS) setDefaults() {
	o, a := eks.Defaults(), autoscaling.Defaults()
	*e = EKS{
		Profile: Documented,
		Setup:   Duration(o.Setup), SurgeGap: Duration(o.SurgeGap), Replace: Duration(o.Replace),
		ScaleDownStep: Duration(o.ScaleDownStep), Tail: Duration(o.Tail), ShrinkTail: Duration(o.ShrinkTail),
		ConfigUpdate: Duration(o.ConfigUpdate), ConfigLag: Duration(o.ConfigLag),
		CreateGroup: Duration(o.CreateGroup), DeleteGroup: Duration(o.DeleteGroup),
		Launch: Duration(a.Launch), Terminate: Duration(a.Terminate),
		DrainDeadline: Duration(a.DrainDeadline), Rebalance: Duration(a.Rebalance),
		OutsideShrink: o.OutsideShrink, OldNodes: o.OldNodes, Surge: o.Surge, NoChange: o.NoChange,
	}
}

// Options returns the same in the terms of the two services.
func (e EKS) Options() (eks.Options, autoscaling.Options) {
	type d = time.Duration
	control := eks.Options{
		Setup: d(e.Setup), SurgeGap: d(e.SurgeGap), Replace: d(e.Replace),
		ScaleDownStep: d(e.ScaleDownStep), Tail: d(e.Tail), ShrinkTail: d(e.ShrinkTail),
		ConfigUpdate: d(e.ConfigUpdate), ConfigLag: d(e.ConfigLag),
		CreateGroup: d(e.CreateGroup), DeleteGroup: d(e.DeleteGroup),
		OutsideShrink: e.OutsideShrink, OldNodes: e.OldNodes, Surge: e.Surge, NoChange: e.NoChange,
		RestoresMax: e.RestoresMax, AnyRaiseExits: e.AnyRaiseExits, HidesSurge: e.HidesSurge, RoundsDown: e.RoundsDown,
		RestoresSize: e.RestoresSize, EarlyScaleDown: e.EarlyScaleDown,
		FollowsCluster: e.FollowsCluster, WritesStaleDesired: e.WritesStaleDesired, CloudTrail: e.CloudTrail,
	}
	return control, autoscaling.Options{
		Launch: d(e.Launch), Terminate: d(e.Terminate), DrainDeadline: d(e.DrainDeadline), Rebalance: d(e.Rebalance),
	}
}
