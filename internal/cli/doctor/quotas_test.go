package doctor

import (
	"strings"
	"testing"
)

func TestParametersNearTheStandardTiersLimitAreNoted(t *testing.T) {
	t.Parallel()
	for count, noted := range map[int]bool{7_999: false, 8_000: true, 12_000: true} {
		findings := judgeParameters(count)
		if got := len(findings) == 1 && strings.Contains(findings[0].Fix, "Intelligent-Tiering"); got != noted {
			t.Errorf("%d parameters give %+v", count, findings)
		}
	}
}
