package release

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func day(n int) time.Time { return time.Date(2026, time.March, n, 0, 0, 0, 0, time.UTC) }

func patch(n int) string { return fmt.Sprintf("1.33.%d-20260101", n) }

// pointed is the history after the pointer has named these patches, one a day from the 1st.
func pointed(patches ...int) History {
	h := History{Channel: Channel{AMIType: "AL2023_x86_64_STANDARD", Kubernetes: "1.33"}}
	for i, n := range patches {
		h = h.Pointing(Release{Name: patch(n), Published: day(i + 1)})
	}
	return h
}

func TestPointing(t *testing.T) {
	good := func(n, published int) Release { return Release{Name: patch(n), Published: day(published)} }
	withdrawn := func(n, published int) Release {
		return Release{Name: patch(n), Published: day(published), Withdrawn: true}
	}
	for name, test := range map[string]struct {
		pointer []int
		want    []Release
	}{
		"newest first":                    {[]int{9, 10}, []Release{good(10, 2), good(9, 1)}},
		"rewriting it resets no age":      {[]int{1, 1}, []Release{good(1, 1)}},
		"going back withdraws all passed": {[]int{1, 2, 3, 1}, []Release{withdrawn(3, 3), withdrawn(2, 2), good(1, 1)}},
		"going back to one never seen":    {[]int{2, 1}, []Release{withdrawn(2, 1), good(1, 2)}},
		"a newer one revives nothing":     {[]int{1, 2, 1, 3}, []Release{good(3, 4), withdrawn(2, 2), good(1, 1)}},
		"one that returns ages again":     {[]int{1, 2, 1, 2}, []Release{good(2, 4), good(1, 1)}},
	} {
		h := pointed(test.pointer...)
		if !slices.Equal(h.Releases, test.want) {
			t.Errorf("%s: got %v; want %v", name, h.Releases, test.want)
		}
		if got, want := h.Recommended().Name, patch(test.pointer[len(test.pointer)-1]); got != want {
			t.Errorf("%s: %s is recommended; want %s", name, got, want)
		}
	}
}

func TestTheOldestReleasesAreForgotten(t *testing.T) {
	patches := make([]int, remembered+5)
	for i := range patches {
		patches[i] = i
	}
	if releases := pointed(patches...).Releases; len(releases) != remembered || releases[remembered-1].Name != patch(5) {
		t.Errorf("got %v; want the newest %d", releases, remembered)
	}
}

func TestAnUnseenReleaseIsDatedAsLateAsItCanBe(t *testing.T) {
	h := pointed(2, 4, 6)
	for n, want := range map[int]time.Time{4: day(2), 3: day(2), 1: day(1), 7: day(20)} {
		if got := h.Find(patch(n), day(20)).Published; !got.Equal(want) {
			t.Errorf("%s is dated %v; want %v", patch(n), got, want)
		}
	}
}
