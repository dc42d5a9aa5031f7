//go:build conformance

package conformance

import (
	"testing"

	"github.com/nodetend/nodetend/conformance/account"
)

func TestAdaptersPassAgainstMoto(t *testing.T) {
	address, port := freeAddress(t)
	sh := newShell(t, address)
	sh.serve(address, tool(t, "emulators/bin/moto_server"), "--host", "127.0.0.1", "--port", port)
	sh.in(root).with(account.EmulatorPort+"="+port).run("go", "test", "-count", "1", "./internal/cloud/store", "./internal/cloud/params")

	if len(sh.aws("dynamodb", "list-tables")) == 0 || len(sh.aws("ssm", "describe-parameters")) == 0 {
		t.Error("the tests left no table or no parameter in moto, so they ran against something else")
	}
}
