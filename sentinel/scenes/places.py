"""Which scene each of Places365's categories counts as. The choices are model-labelled.

Only open water is `water`, whose limits are the loosest. Water among trees or walls fits no scene,
nor do slopes, traffic, crowds and the sky. Works under a roof are `indoor`, for their ceiling.
"""

import re

from sentinel.scenes.risk import OTHER

_COUNT = 365
_NOT_INDOOR = {
    "buildings": """
        alley=4 amphitheater=5 apartment_building=8 arch=12 army_base=18 barn=40 barndoor=41
        bazaar=47 beer_garden=53 building_facade=67 cabin=74 campus=77 castle=84 cemetery=86
        chalet=87 church=91 cottage=107 courthouse=108 courtyard=109 crosswalk=112 diner=119
        doorway=123 downtown=125 driveway=127 embassy=132 fire_station=144 garage=157 gazebo=159
        general_store=161 greenhouse=166 hospital=178 hotel=181 house=183 hunting_lodge=184 inn=193
        kasbah=200 kennel=201 library=213 mansion=220 manufactured_home=221 market=223 mausoleum=226
        medina=227 mosque=230 motel=231 museum=237 oast_house=242 office_building=245 pagoda=251
        palace=252 parking_garage=256 patio=259 pavilion=260 playground=268 promenade=273
        residential_neighborhood=283 restaurant_patio=286 roof_garden=290 ruin=292 sandbox=294
        schoolhouse=296 shed=299 shopfront=301 ski_resort=304 skyscraper=307 slum=308 street=319
        synagogue=327 temple/asia=330 tower=334 vegetable_garden=345 village=348 windmill=361
        yard=362 zen_garden=364
    """,
    "woods": """
        bamboo_forest=36 botanical_garden=62 campsite=76 forest/broadleaf=150 forest_path=151
        forest_road=152 formal_garden=153 japanese_garden=197 mountain_path=233 orchard=249 park=254
        picnic_area=265 rainforest=279 topiary_garden=333 tree_farm=338 tree_house=339 vineyard=349
    """,
    "factory": """
        construction_site=103 excavation=136 hangar=170 industrial_area=192 junkyard=199
        landfill=206 loading_dock=216 water_tower=354
    """,
    "square": """
        airfield=0 athletic_field=24 baseball_field=42 corn_field=104 corral=105 desert/sand=116
        desert/vegetation=117 desert_road=118 farm=138 field/cultivated=140 field/wild=141
        field_road=142 football_field=149 golf_course=164 hayfield=173 heliport=174 lawn=209
        parking_lot=257 pasture=258 plaza=270 racecourse=275 soccer_field=310 tundra=341
        volleyball_court=351 wheat_field=359
    """,
    "water": """
        beach=48 coast=97 ice_floe=186 ice_shelf=187 iceberg=190 islet=194 lagoon=204
        lake/natural=205 marsh=224 ocean=243 raft=277 river=288 wave=357
    """,
    OTHER: """
        amusement_park=7 aquarium=9 aqueduct=10 archaelogical_excavation=13 badlands=30 balcony=32
        beach_house=49 boardwalk=57 boat_deck=58 boathouse=59 bridge=66 bullring=68 butte=73
        canal/natural=78 canal/urban=79 canyon=81 carrousel=83 cliff=94 creek=110 crevasse=111
        dam=113 elevator_shaft=131 fire_escape=143 fishpond=145 fountain=154 gas_station=158
        glacier=163 grotto=167 harbor=171 highway=175 hot_spring=180 ice_skating_rink=189 igloo=191
        jacuzzi/indoor=195 landing_deck=207 lighthouse=214 lock_chamber=218 moat/water=229
        mountain=232 mountain_snowy=234 oilrig=247 pier=266 pond=271 raceway=276 railroad_track=278
        rice_paddy=287 rock_arch=289 rope_bridge=291 runway=293 ski_slope=305 sky=306 snowfield=309
        stadium/baseball=312 stadium/football=313 stadium/soccer=314 stage=316
        subway_station/platform=320 swamp=323 swimming_hole=324 swimming_pool/indoor=325
        swimming_pool=326 train_station/platform=337 trench=340 underwater/ocean_deep=342 valley=344
        viaduct=347 volcano=350 water_park=353 waterfall=355 watering_hole=356 wind_farm=360
    """,
}
"""Each category with its place among a network's outputs."""
_SCENE_AT = {
    int(place): scene for scene, text in _NOT_INDOOR.items() for place in re.findall(r"\d+", text)
}

PLACES = tuple(_SCENE_AT.get(place, "indoor") for place in range(_COUNT))
"""The scene of each of a Places365 network's outputs."""
