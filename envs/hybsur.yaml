name: hybsur
