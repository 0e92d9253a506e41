extends Node
## Pictures are compared by the means of blocks, in 8-bit levels, since Godot's fog is blurred.

const Stage := preload("res://stage.gd")

const BLOCK := 10
const PATIENCE_MS := 300_000

var failures := 0
var stage: Stage

var _test := ""


func run(test: String) -> void:
	_test = test
	var start_ms := Time.get_ticks_msec()
	stage = Stage.new()
	add_child(stage)
	await call(test)
	stage.free()
	Brume.enabled = true
	print("%s: %.1f s" % [test, (Time.get_ticks_msec() - start_ms) / 1000.0])


func expect(holds: bool, what: String) -> void:
	if not holds:
		failures += 1
		print("FAILED %s: %s" % [_test, what])


func frames(count: int) -> void:
	for _frame in count:
		await RenderingServer.frame_post_draw
	await get_tree().process_frame


func settle() -> void:
	var deadline_ms := Time.get_ticks_msec() + PATIENCE_MS
	await frames(1)
	while not Brume.is_settled() and Time.get_ticks_msec() < deadline_ms:
		OS.delay_msec(50)  # The build needs the cores more.
		await frames(1)
	await frames(4)


func picture(of: Viewport = stage) -> Image:
	var image := of.get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	return image


func brumes(of: Viewport = stage) -> Image:
	Brume.enabled = true
	await settle()
	expect(Brume.is_drawing(), "brume draws, but: " + Brume.get_problem())
	return picture(of)


func godots(of: Viewport = stage) -> Image:
	Brume.enabled = false
	await frames(2)
	return picture(of)


## The mean and the greatest difference.
func difference(one: Image, other: Image) -> Vector2:
	var blocks := Vector2i((Vector2(one.get_size()) / BLOCK).floor())
	var sum := 0.0
	var worst := 0.0
	for block in blocks.x * blocks.y:
		var corner := Vector2i(block % blocks.x, floori(float(block) / blocks.x)) * BLOCK
		var change := Color(0, 0, 0, 0)
		for y in BLOCK:
			for x in BLOCK:
				var pixel := corner + Vector2i(x, y)
				change += one.get_pixelv(pixel) - other.get_pixelv(pixel)
		var levels := Vector3(change.r, change.g, change.b).abs() * 255 / (BLOCK * BLOCK)
		sum += levels.dot(Vector3.ONE) / 3
		worst = maxf(worst, levels[levels.max_axis_index()])
	return Vector2(sum / (blocks.x * blocks.y), worst)


func expect_alike(one: Image, other: Image, what: String, most := Vector2(2.5, 12)) -> void:
	var found := difference(one, other)
	print("  %s: mean %.1f, worst %.1f" % [what, found.x, found.y])
	expect(found.x <= most.x and found.y <= most.y, what + " looks the same")
	if OS.has_environment("BRUME_PICTURES"):
		var path := OS.get_environment("BRUME_PICTURES").path_join(_test + " " + what)
		one.save_png(path + " a.png")
		other.save_png(path + " b.png")


func expect_unlike(one: Image, other: Image, what: String) -> void:
	expect(difference(one, other).y > 24, what + " changes the picture")


func expect_godots_look(what: String, most := Vector2(2.5, 12)) -> Image:
	var ours := await brumes()
	expect_alike(ours, await godots(), what, most)
	return ours
