package release

import (
	"cmp"
	"testing"
)

func TestReleasesAreOrderedByNumberAndNotByText(t *testing.T) {
	for family, oldestFirst := range map[Family][]string{
		AmazonLinux:  {"ami-0123456789abcdef0", "1.9.11-20190109", "1.33.9-20260115", "1.33.9-20260304", "1.33.10-20260304"},
		Bottlerocket: {"1.9.2-ffffffff", "1.10.0-99999999", "1.10.1-00000000", "2.0.0-0a1b2c3d"},
		Windows:      {"1.9-2024.12.01", "1.31-2024.10.08", "1.31-2024.11.02", "1.31-2025.01.01"},
	} {
		for i, a := range oldestFirst {
			for j, b := range oldestFirst {
				if got, want := family.Compare(a, b), cmp.Compare(i, j); got != want {
					t.Errorf("%s: Compare(%s, %s) = %d; want %d", family, a, b, got, want)
				}
			}
		}
	}
}

func TestBottlerocketsCommitHasNoOrder(t *testing.T) {
	if got := Bottlerocket.Compare("1.19.2-20260304", "1.19.2-20260115"); got != 0 {
		t.Errorf("got %d; want 0", got)
	}
}

func TestSiblingsShareABuild(t *testing.T) {
	for family, releases := range map[Family]struct{ one, sibling, other string }{
		AmazonLinux:  {"1.33.8-20260304", "1.34.2-20260304", "1.33.8-20260305"},
		Bottlerocket: {"1.19.2-29cc92cc", "1.19.2-0a1b2c3d", "1.19.3-29cc92cc"},
		Windows:      {"1.31-2024.11.12", "1.32-2024.11.12", "1.31-2024.11.13"},
	} {
		if build := family.Build(releases.one); build != family.Build(releases.sibling) || build == family.Build(releases.other) {
			t.Errorf("%s: the builds are %s, %s and %s", family, build, family.Build(releases.sibling), family.Build(releases.other))
		}
		if !family.Spells(family.Example()) {
			t.Errorf("%s would reject its own example, %s", family, family.Example())
		}
	}
}

func TestAReleaseBelongsToItsOwnFamily(t *testing.T) {
	for release, want := range map[string]bool{
		"1.19.2-29cc92cc": true, "1.19.2-48151623": true, "1.19.2-20261304": true, "1.33.8-20260304": false, "1.31-2024.11.12": false,
	} {
		if got := Bottlerocket.Spells(release); got != want || !WellFormed(release) {
			t.Errorf("%s: Bottlerocket spells it: %t, want %t; well formed: %t", release, got, want, WellFormed(release))
		}
	}
}
