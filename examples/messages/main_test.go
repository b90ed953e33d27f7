package main

func Example() {
	main()
	// Output:
	// April: 6 circles
	// May: 6 circles
	// June: 5 circles; merge of circle 0, from 30 to 60
	// July: 5 circles
	// August: 6 circles; split of circle 5, from 30 to 15
	// September: 6 circles
}
