package release

import "testing"

func TestABuildMeansItsReleasesForEveryVersion(t *testing.T) {
	for _, test := range []struct {
		name, release string
		want          bool
	}{
		{"20260304", "1.33.8-20260304", true},
		{"20260304", "1.34.2-20260304", true},
		{"1.52.0", "1.52.0-29cc92cc", true},
		{"1.53.0", "1.53.0-78412093", true},
		{"2024.11.12", "1.31-2024.11.12", true},
		{"1.33.8-20260304", "1.33.8-20260304", true},
		{"1.33.8-20260304", "1.34.2-20260304", false},
		{"1.33.8", "1.33.8-20260304", false},
		{"20260304", "1.33.8-20260311", false},
		{"", "", false},
	} {
		if Means(test.name, test.release) != test.want {
			t.Errorf("%q means %q: %t", test.name, test.release, !test.want)
		}
	}
}

func TestKubernetesVersionsAreOrderedAsNumbers(t *testing.T) {
	ordered := []string{"", "1.9", "1.33", "1.34", "2.0"}
	for i := 1; i < len(ordered); i++ {
		if CompareKubernetes(ordered[i-1], ordered[i]) >= 0 {
			t.Errorf("%q is not before %q", ordered[i-1], ordered[i])
		}
	}
}
