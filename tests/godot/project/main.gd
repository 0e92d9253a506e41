extends Node
## Runs the tests that the arguments name, as SUITE or SUITE.TEST. The exit status counts failures.

const Suite := preload("res://suite.gd")


func _ready() -> void:
	var failures := 0
	for argument in OS.get_cmdline_user_args():
		var script: GDScript = load("res://%s.gd" % argument.get_basename())
		var suite: Suite = script.new()
		add_child(suite)
		var names := suite.get_method_list().map(func(method: Dictionary) -> String: return method.name)
		if argument.get_extension():
			names = ["test_" + argument.get_extension()]
		for test: String in names.filter(func(one: String) -> bool: return one.begins_with("test_")):
			await suite.run(test)
		failures += suite.failures
		suite.free()
	print("finished with %d failures" % failures)
	get_tree().quit(failures)
