extends "res://suite.gd"
## For a game that has no shader compiler.


func test_baked_shaders() -> void:
	stage.add_child((load("res://glowing.tscn") as PackedScene).instantiate())
	var material := ShaderMaterial.new()
	material.shader = load("res://shaders/striped.gdshader")
	stage.volume(material, Vector3(3, 0, 0), Vector3(2, 2, 2))
	await expect_godots_look("inline and included", Vector2(5, 24))


func test_a_new_shader_leaves_godots_fog() -> void:
	stage.volume(Stage.shaded("shader_type fog; void fog() { DENSITY = 0.1; }"))
	await settle()
	expect(not Brume.is_drawing(), "Godot draws it")
