package settings

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

const fixed = "1.33.8-20260304"

func TestAnExpediteLiftsOnlyAFreezeAtItsLevelOrBelow(t *testing.T) {
	levels := []string{"_defaults/", "prod/_defaults/", "prod/web/"}
	for i, expedite := range levels {
		for j, freeze := range levels {
			s := tree{expedite + "expedite": "20260304", freeze + "freeze": "2026-03-02", "prod/web/release": "latest"}.resolve(web)
			s, expedited := s.Expediting(s.Edited, fixed)
			if frozen := s.Freezes.Cover(monday); !expedited || frozen != (j < i) {
				t.Errorf("with %sexpedite and %sfreeze, frozen is %t", expedite, freeze, frozen)
			}
		}
	}
}

func TestApprovedCountsOnlyAtTheLevelOfApprovalOrAbove(t *testing.T) {
	levels := []string{"_defaults/", "prod/_defaults/", "prod/web/"}
	for i, approved := range levels {
		for j, approval := range levels {
			s := tree{approved + "approved": "20260304", approval + "approval": "required"}.resolve(web)
			if s.Approves(fixed) != (i <= j) || s.Approves("1.33.8-20260311") {
				t.Errorf("with %sapproved and %sapproval, the build is approved: %t", approved, approval, s.Approves(fixed))
			}
		}
	}
}

func TestWhenAnExpediteApplies(t *testing.T) {
	for name, test := range map[string]struct {
		set   tree
		later time.Duration
		soak  time.Duration
	}{
		"just before it lapses":     {tree{"prod/web/expedite": "20260304"}, 24*time.Hour - time.Second, 15 * time.Minute},
		"lapsed":                    {tree{"prod/web/expedite": "20260304"}, 24 * time.Hour, time.Hour},
		"lapsed early":              {tree{"prod/web/expedite": "20260304 for 2h"}, 2 * time.Hour, time.Hour},
		"a shorter soak stays":      {tree{"prod/web/expedite": "20260304", "prod/web/soak": "5m"}, 0, 5 * time.Minute},
		"under another of its own":  {tree{"_defaults/expedite": "20260304", "prod/web/expedite": "1.52.0"}, 0, 15 * time.Minute},
		"switched off for a group":  {tree{"_defaults/expedite": "20260304", "prod/web/expedite": "off"}, 0, time.Hour},
		"not for a pin":             {tree{"prod/web/expedite": "20260304", "prod/web/release": fixed}, 0, time.Hour},
		"written for another group": {tree{"prod/api/expedite": "20260304"}, 0, time.Hour},
	} {
		test.set["_defaults/release"] = "latest"
		s := test.set.resolve(web)
		if s, _ := s.Expediting(s.Edited.Add(test.later), fixed); s.Soak != test.soak {
			t.Errorf("%s: the soak is %v; want %v", name, s.Soak, test.soak)
		}
	}
}

func TestADefaultThatCoversAGroupPutsItFirst(t *testing.T) {
	for value, first := range map[string]bool{
		"prod/*": true, "live:prod/web": true, "live:prod/*": true, "test:prod/web": false, "dev/*": false,
	} {
		if after := (tree{"_defaults/after": value}).resolve(web).AtSite("live").After; (after == nil) != first {
			t.Errorf("with the default %s, the group comes after %v", value, after)
		}
	}
	own := tree{"prod/web/after": "live:prod/*"}.resolve(web).AtSite("live").After
	if len(own) != 1 || own[0] != (group.Ref{Cluster: "prod", Name: group.Every}) {
		t.Errorf("its own after gives %v", own)
	}
}
