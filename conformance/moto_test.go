//go:build conformance

package conformance

import (
	"testing"

	"github.com/nodetend/nodetend/conformance/account"
	"github.com/nodetend/nodetend/conformance/shell"
)

func TestAdaptersPassAgainstMoto(t *testing.T) {
	t.Parallel()
	address, port := shell.FreeAddress(t)
	sh := shell.New(t, address)
	sh.Serve(address, shell.Tool(t, "emulators/bin/moto_server"), "--host", "127.0.0.1", "--port", port)
	sh.In(root).With(account.EmulatorPort+"="+port).Run("go", "test", "-vet", "off", "-count", "1", "./internal/cloud/store", "./internal/cloud/params")

	if len(sh.AWS("dynamodb", "list-tables")) == 0 || len(sh.AWS("ssm", "describe-parameters")) == 0 {
		t.Error("the tests left no table or no parameter in moto, so they ran against something else")
	}
}
