package waves_test

import (
	"fmt"
	"log"
	"os"

	"github.com/sitewave-project/sitewave/waves"
)

func ExampleRead() {
	wave, err := waves.Read("publishers.yaml")
	if err != nil {
		log.Fatal(err)
	}
	pilot, err := wave.Sample(20, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(wave.Title, wave.Rubrics, wave.Len(), pilot.Len())
	// Output: Well-known publishers [sari@v0.2] 100 20
}

func ExampleNew() {
	wave, err := waves.New(waves.Defaults("pilot", "ecommerce"),
		waves.Site{Domain: "Teapots.example"},
		waves.Site{Domain: "http://127.0.0.1:8080", Cohort: "staging"})
	if err != nil {
		log.Fatal(err)
	}
	if err := wave.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// id: pilot
	// vertical: ecommerce
	// rubrics: [sari@v0.2]
	// pages_per_site: 3
	// seed: 1
	// max_redirects: 5
	// sites:
	//   - teapots.example
	//   - domain: http://127.0.0.1:8080
	//     cohort: staging
}

func ExampleKey() {
	fmt.Println(waves.Key("https://WWW.München.example/shop"))
	// Output: xn--mnchen-3ya.example <nil>
}
