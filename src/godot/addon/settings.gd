@tool
class_name BrumeSettings
extends Node
## What brume's fog can do and Godot's cannot.
##
## Add one anywhere in a scene. It holds for the whole 3D world that it is in. A scene without one
## gets these defaults, which look like Godot's fog.

enum Quality { LOW, MEDIUM, HIGH, REFERENCE }

## Off, Godot's own fog draws this world.
@export var enabled := true
## [constant REFERENCE] is brute force, for checking the others from a script. It is not real-time.
@export_enum("Low", "Medium", "High") var quality: int = Quality.MEDIUM
## brume saves GPU time when it sees nothing transparent. Turn this on if the scene makes
## transparent instances through the [RenderingServer], which brume cannot see.
@export var always_fog_transparents := false

@export_group("Density")
## Dense and overlapping volumes keep all of their light, and faint ones are not rounded away.
@export var physical_density := false
## Scales how much the fog dims, but not how much it scatters. Lower it for shafts in clear air.
@export_range(0, 2, 0.01, "or_greater") var extinction_scale := 1.0
## Scales density for each channel. A bluish tint scatters blue and lets red through.
@export_color_no_alpha var extinction_tint := Color.WHITE
## There is no fog nearer the camera than this.
@export_range(0, 100, 0.01, "or_greater", "suffix:m") var start_distance := 0.0
## The [Environment]'s fog has its full density up to this height.
@export_range(-100, 100, 0.01, "or_less", "or_greater", "suffix:m") var height_base := 0.0
## Above [member height_base], its density falls by a factor e every 1 / this many metres.
@export_range(0, 2, 0.001, "or_greater") var height_falloff := 0.0

@export_group("Light")
## Fog dims light on its way in, so dense fog has a lit side and a dark one.
@export var self_shadow := false
## Light scatters any number of times, as in a cloud. It implies [member self_shadow].
@export var multiple_scattering := false

@export_group("Distance")
## Past the fog's length, the [Environment]'s fog goes on this far, without shadows or lamps.
@export_range(0, 10000, 1, "or_greater", "suffix:m") var far_distance := 0.0
## Even, unlit fog on surfaces at any distance. It adds to the [Environment]'s flat fog.
@export_range(0, 0.1, 0.0001, "or_greater") var haze_density := 0.0
@export_color_no_alpha var haze_color := Color.WHITE
## How far the sky behind takes the place of the ambient light and of [member haze_color].
@export_range(0, 1, 0.01) var aerial_perspective := 0.0
