package main

func Example() {
	main()
	// Output:
	// batch 1
	//   level 0, community 0, parent 5: sun, planet, orbit
	//   level 0, community 1, parent 5: rocket, fuel, engine
	//   level 0, community 2, parent 6: flour, yeast, bread
	//   level 0, community 3, parent 6: oven, heat, timer
	//   level 0, community 4, parent 4: river, rain, cloud, storm
	//   level 1, community 5, parent null: sun, planet, orbit, rocket, fuel, engine
	//   level 1, community 6, parent null: flour, yeast, bread, oven, heat, timer
	//   wrote 7 of 7 summaries
	// batch 2
	//   level 0, community 2, parent 6: flour, yeast, bread, dough
	//   level 1, community 6, parent null: flour, yeast, bread, oven, heat, timer, dough
	//   wrote 2 of 7 summaries
	// batch 3
	//   level 0, community 7, parent 7: wind, sail, boat
	//   wrote 1 of 8 summaries
}
