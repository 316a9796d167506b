extends SceneTree
# What the tests in GDScript share. Each overrides run().


func _initialize() -> void:
	Engine.max_fps = 120
	await process_frame
	await run(OS.get_environment("SERVERS").split(" "))
	print("finished")
	quit()


func run(_servers: PackedStringArray) -> void:
	await process_frame


func check(passed: Variant, what: String) -> void:
	if not passed:
		push_error("failed: ", what)


func until(condition: Callable) -> void:
	while not condition.call():
		await process_frame
