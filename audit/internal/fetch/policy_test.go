package fetch

import (
	"testing"
)

// The policy is tested as a pure function: none of these hosts is looked up or dialled.
func TestPublicHost(t *testing.T) {
	public := []string{
		"example.org", "WWW.Example.ORG.", "münchen.de", "under_score.example.org", "1.example.org", "93.184.215.14",
		"100.63.255.255", "100.128.0.0", "172.32.0.1", "2606:2800:21f::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e",
	}
	forbidden := []string{
		"", "localhost", "LOCALHOST.", "app.localhost", "intranet", "printer.local", "db.internal", "a.test", "a.example", "a.invalid", "a.onion", "r.home.arpa",
		"127.0.0.1", "127.0.0.1.", "127.1", "2130706433", "0x7f.0x1", "0177.0.0.1", "１２７.０.０.１", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1",
		"169.254.169.254", "100.64.0.1", "192.0.0.8", "192.0.2.1", "198.19.0.1", "198.51.100.1", "203.0.113.1", "224.0.0.1", "240.0.0.1", "255.255.255.255",
		"::", "::1", "fe80::1", "fe80::1%eth0", "fc00::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1", "2001:db8::1",
	}
	for _, host := range public {
		if !isPublicHost(host) {
			t.Errorf("%q is refused", host)
		}
	}
	for _, host := range forbidden {
		if isPublicHost(host) {
			t.Errorf("%q is allowed", host)
		}
	}
}
