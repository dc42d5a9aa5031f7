// Package account gives an adapter's tests somewhere to run: the simulator or, under
// `make conformance`, an emulator that was written by others.
package account

import (
	"crypto/rand"
	"net"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend"
	simdynamodb "github.com/nodetend/nodetend/internal/sim/dynamodb"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/ssm"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// EmulatorPort names the variable that sends the tests to an emulator on loopback.
const EmulatorPort = "NODETEND_TEST_EMULATOR_PORT"

// Account has DynamoDB and Parameter Store. An emulator's is shared, so each test has names of its own.
type Account struct {
	AWS aws.Config
	// Table is empty, and has the template's keys.
	Table string
	// Root is a path with no parameters.
	Root string
}

// New returns an account for one test.
func New(t *testing.T) Account {
	t.Helper()
	deployed, err := stack.Load(nodetend.Template, "nodetend", nil)
	simtest.Must(t, err)
	table, port := deployed.Tables[0], os.Getenv(EmulatorPort)
	if port == "" {
		network := wire.New(simtest.Engine(t))
		network.Faults.ShortPages = 0.3
		tables := simdynamodb.New(network.Engine())
		tables.CreateTable(table)
		network.Register(tables, ssm.New(network, func(wire.Event) {}))
		return Account{network.Config(), table.Name, "/nodetend"}
	}

	name := "test-" + rand.Text()
	cfg := aws.Config{
		Region: wire.Region, BaseEndpoint: new("http://" + net.JoinHostPort("127.0.0.1", port)),
		Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}
	_, err = dynamodb.NewFromConfig(cfg).CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName: &name, BillingMode: types.BillingModePayPerRequest,
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: &table.PartitionKey, AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: &table.SortKey, AttributeType: types.ScalarAttributeTypeS},
		},
		KeySchema: []types.KeySchemaElement{
			{AttributeName: &table.PartitionKey, KeyType: types.KeyTypeHash},
			{AttributeName: &table.SortKey, KeyType: types.KeyTypeRange},
		},
	})
	simtest.Must(t, err)
	return Account{cfg, name, "/" + name}
}
