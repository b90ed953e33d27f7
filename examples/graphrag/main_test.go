package main

func Example() {
	main()
	// Output:
	// batch 1
	//   level 0, community 0 (new): sun, planet, orbit
	//   level 0, community 1 (new): rocket, fuel, engine
	//   level 0, community 2 (new): flour, yeast, bread
	//   level 0, community 3 (new): oven, heat, timer
	//   level 0, community 4 (new): river, rain, cloud, storm
	//   level 1, community 5 (new): sun, planet, orbit, rocket, fuel, engine
	//   level 1, community 6 (new): flour, yeast, bread, oven, heat, timer
	//   wrote 7 of 7 summaries
	// batch 2
	//   level 0, community 2 (stale): flour, yeast, bread, dough
	//   level 1, community 6 (stale): flour, yeast, bread, oven, heat, timer, dough
	//   wrote 2 of 7 summaries
	// batch 3
	//   level 0, community 7 (new): wind, sail, boat
	//   wrote 1 of 8 summaries
}
