//go:build conformance

package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/test/conformance/account"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestAdaptersPassAgainstMoto(t *testing.T) {
	t.Parallel()
	address, port := shell.FreeAddress(t)
	sh := shell.New(t, address)
	sh.Serve(address, shell.Tool(t, "emulators/bin/moto_server"), "--host", "127.0.0.1", "--port", port)
	sh.In(root).With(account.EmulatorPort+"="+port).
		Run("go", "test", "-vet", "off", "-count", "1", "./internal/store", "./internal/hub", "./internal/cloud/params")

	isHub := func(table string) bool { return strings.HasSuffix(table, "-hub") }
	if !slices.ContainsFunc(sh.AWS("dynamodb", "list-tables"), isHub) || len(sh.AWS("ssm", "describe-parameters")) == 0 {
		t.Error("the tests left no hub or no parameter in moto, so they ran against something else")
	}
}
